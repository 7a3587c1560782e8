import { KickdriftError, whole } from "./module.js";
import { PRELUDE, WORKGROUP } from "./wgsl.js";

/** @typedef {any} Gpu One of WebGPU's objects, which TypeScript does not know. */
/** @typedef {import("./system.js").System} System */
/** @typedef {(name: string, ...values: import("./module.js").Argument[]) => any[]} Caller Of C, on one system. */

const { GPUBufferUsage: USAGE, GPUMapMode, navigator } = /** @type {Gpu} */ (self);

/** x and then v, each padded to four float32 numbers. */
export const BODY_BYTES = 32;
const LOST = "WebGPU has lost its device";
const ROOM_FOR_ROWS = 2 ** 18;
/** In one dispatch, since a driver resets a GPU that is busy for seconds. */
const MOST = { steps: 2000, operations: 1e10 };

/** @type {Promise<Gpu> | undefined} */
let sharedDevice;

async function requestDevice() {
  const adapter = navigator.gpu && (await navigator.gpu.requestAdapter());
  if (!adapter) throw new KickdriftError("this browser offers no WebGPU here");
  return adapter.requestDevice();
}

/** One for all systems, until it is lost. */
function getDevice() {
  if (sharedDevice) return sharedDevice;
  const forget = () => (sharedDevice = undefined);
  sharedDevice = requestDevice();
  sharedDevice.then((device) => device.lost.then(forget), forget);
  return sharedDevice;
}

/** Bodies that a GPU steps in float32, outside the bit contract. Get them from `System.toGpu`, and destroy them. */
export class GpuSystem {
  /**
   * @param {System} start It becomes this one's own.
   * @param {Caller} call
   */
  constructor(start, call) {
    const [dt, rowsLength, readsTime, ...text] = call("print_wgsl");
    /** @private */
    this.law = { start, call, dt, rowsLength, readsTime };
    /** @private @type {Gpu[]} */
    this.buffers = [];
    /** @private @type {Gpu} */
    this.pipeline = undefined;
    /** @private Why it can do no more. */
    this.failure = "";
    /** @readonly The WGSL. */
    this.shader = PRELUDE + text.join("");
    /** @readonly */
    this.count = start.count;
    /** @readonly */
    this.dimension = start.dimension;
    /** @type {Gpu} */
    this.device = undefined;
    /** @type {Gpu} The bodies, to draw from as vertices or storage. */
    this.buffer = undefined;
    this.steps = 0;
  }

  /**
   * @param {System} start
   * @param {Caller} call
   * @param {Gpu} [device]
   */
  static async create(start, call, device) {
    let made;
    try {
      start.check();
      made = new GpuSystem(start, call);
      await made.open(device || (await getDevice()));
      return made;
    } catch (error) {
      (made || start).destroy();
      throw error instanceof KickdriftError ? error : new KickdriftError(`WebGPU failed: ${error}`);
    }
  }

  /**
   * @private
   * @param {Gpu} device
   */
  async open(device) {
    const { maxStorageBufferBindingSize: bytes, maxComputeWorkgroupsPerDimension: groups } = device.limits;
    const most = Math.min(Math.floor(bytes / BODY_BYTES), groups * WORKGROUP);
    if (this.count > most) throw new KickdriftError(`this device of WebGPU holds ${most} bodies, not ${this.count}`);
    this.device = device;
    device.lost.then(() => (this.failure = this.failure || LOST));
    const compute = { module: device.createShaderModule({ code: this.shader }), entryPoint: "main" };
    this.pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });

    const { start } = this.law;
    const state = new Float32Array((BODY_BYTES / 4) * Math.max(this.count, 1));
    for (let axis = 0; axis < (this.count && start.dimension); axis++) {
      start.view("position", axis).forEach((value, i) => (state[8 * i + axis] = value));
      start.view("velocity", axis).forEach((value, i) => (state[8 * i + 4 + axis] = value));
    }
    device.pushErrorScope("out-of-memory");
    const usage = USAGE.STORAGE | USAGE.VERTEX | USAGE.UNIFORM | USAGE.COPY_SRC | USAGE.COPY_DST;
    const sizes = [16, 4 * ROOM_FOR_ROWS, state.byteLength, BODY_BYTES];
    this.buffers = sizes.map((size) => device.createBuffer({ size, usage }));
    if (await device.popErrorScope()) throw new KickdriftError(`the GPU has no memory for ${this.count} bodies`);
    this.buffer = this.buffers[2];
    device.queue.writeBuffer(this.buffer, 0, state);
  }

  get time() {
    return this.law.start.time + this.steps * this.law.dt;
  }

  /**
   * Puts commands in the device's queue. WebGPU drops faulty ones in silence, so a fault ends this system.
   * @param {(commands: Gpu) => void} encode Gets a GPUCommandEncoder.
   * @returns {Promise<unknown>} Once it is known whether they were taken.
   */
  submit(encode) {
    if (this.failure) throw new KickdriftError(this.failure);
    const { device } = this;
    const commands = device.createCommandEncoder();
    device.pushErrorScope("validation");
    encode(commands);
    device.queue.submit([commands.finish()]);
    const fail = (/** @type {Gpu} */ fault) => fault && (this.failure = this.failure || `WebGPU failed: ${fault.message}`);
    return device.popErrorScope().then(fail, fail);
  }

  /**
   * Submits commands that fill a new buffer, and gives what `take` makes of its bytes.
   * @template T
   * @param {number} size
   * @param {(commands: Gpu, buffer: Gpu) => void} fill
   * @param {(bytes: ArrayBuffer) => T} take
   */
  async read(size, fill, take) {
    const buffer = this.device.createBuffer({ size, usage: USAGE.MAP_READ | USAGE.COPY_DST });
    try {
      const taken = this.submit((commands) => fill(commands, buffer));
      await Promise.all([taken, buffer.mapAsync(GPUMapMode.READ).catch(() => (this.failure = this.failure || LOST))]);
      if (this.failure) throw new KickdriftError(this.failure);
      return take(buffer.getMappedRange());
    } finally {
      buffer.destroy();
    }
  }

  /**
   * Submits steps, and does not wait for them.
   * @param {Gpu} [path] A buffer for the bodies after each step, from its second frame on.
   */
  step(steps = 1, path) {
    whole("the number of steps", steps);
    if (this.failure) throw new KickdriftError(this.failure);
    const { device, pipeline, count } = this;
    const { call, dt, rowsLength, readsTime } = this.law;
    const [job, rows, bodies, noPath] = this.buffers;
    const entries = [job, rows, bodies, path || noPath].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const most = Math.min(MOST.operations / (count * rowsLength), readsTime ? ROOM_FOR_ROWS / rowsLength : Infinity);
    for (let done = 0, next; done < steps; done += next, this.steps += next) {
      next = Math.min(steps - done, MOST.steps, Math.floor(most) || 1);
      if (readsTime || !this.steps) {
        const values = new Float64Array((readsTime ? next : 1) * rowsLength);
        call("fill_rows", this.steps, values.length / rowsLength, values);
        device.queue.writeBuffer(rows, 0, Float32Array.from(values));
      }
      device.queue.writeBuffer(job, 0, Float32Array.of(dt));
      device.queue.writeBuffer(job, 4, Uint32Array.of(count, next, path ? done + 1 : 0));
      this.submit((commands) => {
        const pass = commands.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP) || 1);
        pass.end();
      });
    }
  }

  /**
   * The positions and the velocities.
   * @private
   * @param {Gpu} from
   * @param {number} bodies
   */
  readBodies(from, bodies) {
    const axes = this.dimension;
    return this.read(
      from.size,
      (commands, to) => commands.copyBufferToBuffer(from, 0, to, 0, from.size),
      (bytes) => {
        const [state, part] = [new Float32Array(bytes), new Float64Array(bodies * axes)];
        return [0, 4].map((first) => part.map((_, i) => state[8 * Math.floor(i / axes) + first + (i % axes)]));
      },
    );
  }

  /**
   * Takes steps, and gives the positions and the velocities at the start and after each, frame after frame.
   * @param {number} steps
   */
  async record(steps) {
    const { size, usage } = this.buffer;
    whole("the number of steps", steps, Math.floor(this.device.limits.maxStorageBufferBindingSize / size) - 1);
    const path = this.device.createBuffer({ size: size * (steps + 1), usage });
    try {
      this.submit((commands) => commands.copyBufferToBuffer(this.buffer, 0, path, 0, size));
      this.step(steps, path);
      return await this.readBodies(path, this.count * (steps + 1));
    } finally {
      path.destroy();
    }
  }

  /**
   * Waits for the steps so far, and gives their time and state to a system of this shape.
   * @param {System} system
   */
  async copyTo(system) {
    if (this.failure) throw new KickdriftError(this.failure);
    const { time } = this;
    const [positions, velocities] = await this.readBodies(this.buffer, this.count);
    if (system.count !== this.count || system.dimension !== this.dimension)
      throw new KickdriftError(`copyTo needs a system of ${this.count} bodies in ${this.dimension} dimensions`);
    system.setTime(time);
    system.set("position", positions);
    system.set("velocity", velocities);
  }

  destroy() {
    this.failure = "this system has been destroyed";
    for (const each of [...this.buffers, this.law.start]) each.destroy();
  }
}

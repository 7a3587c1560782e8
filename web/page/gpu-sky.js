/** Draws bodies as sky.js does, but straight from the buffer in which a GPU steps them. */
import { BODY_BYTES } from "../kickdrift/gpu.js";
import { BLACK, SIDE, TILT } from "./sky.js";

const { GPUBufferUsage: USAGE, GPUTextureUsage: TEXTURE } = /** @type {any} */ (self);
/** WebGPU pads the rows of a picture. */
const ROW_BYTES = 256 * Math.ceil(SIDE / 64);

/** @type {Record<string, number[]>} How much of x, y, z and vx runs up the picture. */
const UPWARD = {
  "x, y": [0, 1, 0, 0],
  "x, z": [0, 0, 1, 0],
  tilted: [0, Math.sin(TILT), Math.cos(TILT), 0],
  "x, vx": [0, 0, 0, 1],
  x: [0, 0, 0, 0],
};

const SHADER = `
struct Camera { up: vec4f, reach: f32 }
struct Light { @builtin(position) place: vec4f, @location(0) color: vec4f }
@group(0) @binding(0) var<uniform> camera: Camera;

@vertex fn place(@location(0) x: vec3f, @location(1) vx: f32, @location(2) color: vec4f, @builtin(instance_index) pixel: u32) -> Light {
  let shift = vec2f(vec2(pixel % 2, pixel / 2)) * 2 / ${SIDE};
  return Light(vec4(vec2(x.x, dot(vec4(x, vx), camera.up)) / camera.reach + shift, 0, 1), color);
}

@fragment fn shine(light: Light) -> @location(0) vec4f { return light.color; }`;

export class GpuSky {
  /**
   * @param {import("../kickdrift/gpu.js").GpuSystem} bodies
   * @param {Int32Array} colors
   */
  constructor(bodies, colors) {
    const { device } = bodies;
    const format = "rgba8unorm";
    const blend = { color: { operation: "add", srcFactor: "one", dstFactor: "one" }, alpha: {} };
    const module = device.createShaderModule({ code: SHADER });
    const attribute = (shaderLocation = 0, offset = 0, format = "") => ({ shaderLocation, offset, format });
    const buffers = [
      { arrayStride: BODY_BYTES, attributes: [attribute(0, 0, "float32x3"), attribute(1, 16, "float32")] },
      { arrayStride: 4, attributes: [attribute(2, 0, "unorm8x4")] },
    ];
    this.bodies = bodies;
    const usage = TEXTURE.RENDER_ATTACHMENT | TEXTURE.COPY_SRC;
    this.texture = device.createTexture({ size: [SIDE, SIDE], format, usage });
    this.pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: { module, entryPoint: "place", buffers },
      fragment: { module, entryPoint: "shine", targets: [{ format, blend }] },
      primitive: { topology: "point-list" },
    });
    this.camera = device.createBuffer({ size: 32, usage: USAGE.UNIFORM | USAGE.COPY_DST });
    this.colors = device.createBuffer({ size: colors.byteLength, usage: USAGE.VERTEX | USAGE.COPY_DST });
    device.queue.writeBuffer(this.colors, 0, colors);
    const entries = [{ binding: 0, resource: { buffer: this.camera } }];
    this.bindings = device.createBindGroup({ layout: this.pipeline.getBindGroupLayout(0), entries });
  }

  /**
   * The bytes of an ImageData, like the CPU's. Only they come back from the GPU.
   * @param {import("./sky.js").Camera} camera
   */
  picture({ view, reach }, pixels = new ArrayBuffer(4 * SIDE * SIDE)) {
    const { bodies, texture } = this;
    bodies.device.queue.writeBuffer(this.camera, 0, Float32Array.of(...UPWARD[view], reach));
    const clearValue = [0, 8, 16, 24].map((shift) => ((BLACK >> shift) & 255) / 255);
    const colorAttachments = [{ view: texture.createView(), clearValue, loadOp: "clear", storeOp: "store" }];
    return bodies.read(
      ROW_BYTES * SIDE,
      (commands, buffer) => {
        const pass = commands.beginRenderPass({ colorAttachments });
        pass.setPipeline(this.pipeline);
        pass.setBindGroup(0, this.bindings);
        pass.setVertexBuffer(0, bodies.buffer);
        pass.setVertexBuffer(1, this.colors);
        pass.draw(bodies.count, bodies.count > 300000 ? 1 : 4); // pixels for each body
        pass.end();
        commands.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: ROW_BYTES }, [SIDE, SIDE]);
      },
      (bytes) => {
        const to = new Int32Array(pixels);
        for (let row = 0; row < SIDE; row++) to.set(new Int32Array(bytes, row * ROW_BYTES, SIDE), row * SIDE);
        return pixels;
      },
    );
  }

  destroy() {
    for (const each of [this.texture, this.camera, this.colors]) each.destroy();
  }
}

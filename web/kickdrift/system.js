import { GpuSystem } from "./gpu.js";
import { KickdriftError, doubles, numeric, whole } from "./module.js";

/** @typedef {"float32" | "compensated" | "float64"} Precision */
/** @typedef {keyof typeof FIELDS} Field */
/** @typedef {[name: string, ...values: import("./module.js").Argument[]]} Call */
/** @typedef {Record<string, number | ArrayLike<number>>} Values Each is one for all bodies, or one for each. */

export const PRECISIONS = ["float32", "compensated", "float64"];

/** kdk_field */
const FIELDS = {
  position: 0, velocity: 1, time: 2, dt: 3, status: 4, acceleration: 5, potential: 7, energy: 8,
  hessian: 17, density: 18, circularSpeed: 19,
};
/** @type {Partial<Record<Field, number>>} The rank of each that is no scalar. */
const RANKS = { position: 1, velocity: 1, acceleration: 1, hessian: 2 };

/** @param {Field} field */
function idOf(field) {
  if (Object.keys(FIELDS).includes(field)) return FIELDS[field];
  throw new KickdriftError(`unknown field '${field}'; choose from ${Object.keys(FIELDS).join(", ")}`);
}

/**
 * Adds the names that a formula does not declare itself.
 * @param {string} formula
 * @param {Values} parameters
 */
function declaring(formula, parameters) {
  const text = String(formula).trimEnd().replace(/[;,]$/, "");
  const declared = text.split(";").slice(1).join().split(",").map((each) => each.split(/[=[]/)[0].trim());
  return [text, ...Object.keys(parameters).filter((name) => !declared.includes(name))].join("; ");
}

/** Bodies, their forces and a method: a kdk_system. Get one from `Kickdrift.system`, and destroy it. */
export class System {
  /**
   * @param {import("./module.js").Module} module
   * @param {number} pointer
   * @param {Call[]} [setUp] What it has been told, while its precision may still widen.
   */
  constructor(module, pointer, setUp) {
    /** @private */
    this.module = module;
    /** @private */
    this.pointer = pointer;
    /** @private */
    this.setUp = setUp;
    /** @private */
    this.forces = 0;
    /** False once a step has called an elementary function, whose last bits differ from the native library's. */
    this.portable = true;
  }

  /** @private */
  get handle() {
    if (!this.pointer) throw new KickdriftError("this system has been destroyed");
    return this.pointer;
  }

  /**
   * @private
   * @param {string} name
   * @param {import("./module.js").Argument[]} values
   */
  change(name, ...values) {
    this.module.exports.took_libm();
    const call = /** @type {Call} */ ([name, ...values]);
    try {
      this.module.must(name, this.handle, ...values);
      if (this.setUp) this.setUp.push(call);
    } catch (error) {
      if (!this.setUp) throw error;
      this.widen(this.setUp, call);
    }
    const tookLibm = Boolean(this.module.exports.took_libm());
    if (tookLibm) this.portable = false;
    return tookLibm;
  }

  /**
   * Sets the system up again in float64, from the numbers that it was given, so that no digit is lost.
   * @private
   * @param {Call[]} calls Those so far.
   * @param {Call} last
   */
  widen(calls, last) {
    const [pointer] = this.module.receive(1, (to) =>
      this.module.must("kdk_system_create", to, 0, this.dimension, PRECISIONS.indexOf("float64")),
    );
    const wide = new System(this.module, pointer);
    try {
      for (const call of calls) wide.change(...call);
      // What was written through a view is in no call.
      for (const field of /** @type {const} */ (["position", "velocity"])) {
        for (let axis = 0; axis < this.dimension; axis++) {
          const [from, to] = [this.view(field, axis), wide.view(field, axis)];
          to.set(to.map((value, i) => (Math.fround(value) === from[i] ? value : from[i])));
        }
      }
      wide.change(...last);
      if (!wide.portable) this.portable = false;
      [this.pointer, wide.pointer, this.setUp] = [wide.pointer, this.pointer, undefined];
    } finally {
      wide.destroy();
    }
  }

  /**
   * Fixes a precision that nobody named, before the first step.
   * @private
   */
  settle(steps = 0, duration = 0) {
    if (this.setUp) this.change("kdk_system_prepare");
    if (!this.setUp) return;
    const dt = this.count ? this.get("dt") : [];
    const length = dt.every((each) => each === dt[0])
      ? [steps + Math.ceil(Math.abs(duration / dt[0]) || 0), 0]
      : [steps, Math.abs(duration)];
    const [fallsShort] = this.module.receive(1, (to) =>
      this.module.must("kdk_system_find_shortfall", this.handle, ...length, this.count, to),
    );
    if (fallsShort) this.widen(this.setUp, ["kdk_system_prepare"]);
    this.setUp = undefined;
  }

  /** @returns {number} */
  get count() {
    return this.module.call("kdk_system_count", this.handle);
  }

  /** @returns {number} */
  get dimension() {
    return this.module.call("kdk_system_dimension", this.handle);
  }

  get precision() {
    const id = this.module.call("kdk_system_precision", this.handle);
    return /** @type {Precision} */ (this.module.text(this.module.call("kdk_precision_name", id)));
  }

  /** @returns {number} NaN if it differs between bodies. */
  get time() {
    return this.module.call("kdk_system_time", this.handle);
  }

  get steps() {
    return Number(this.module.call("kdk_system_steps", this.handle));
  }

  /** @returns {number} The work done: one for each step of each body. */
  get bodySteps() {
    return this.module.call("kdk_system_body_steps", this.handle);
  }

  /** Whether the forces are rates, so that the bodies have no velocities. */
  get isFirstOrder() {
    return Boolean(this.module.call("kdk_system_is_first_order", this.handle));
  }

  /** The 16 hexadecimal digits that the command prints. */
  get digest() {
    return BigInt.asUintN(64, this.module.call("kdk_system_digest", this.handle)).toString(16).padStart(16, "0");
  }

  /** Each body's, by name, as in the command's output. */
  get statuses() {
    /** @type {string[]} */
    const names = [];
    return Array.from(this.get("status"), (id) => (names[id] = names[id] || this.module.text(this.module.call("kdk_body_status_name", id))));
  }

  get warnings() {
    const warnings = [];
    for (let text; (text = this.module.call("kdk_system_warning", this.handle, warnings.length)); )
      warnings.push(this.module.text(text));
    return warnings;
  }

  /**
   * Appends a bundled force, and returns its index.
   * @param {string} name
   * @param {Values} parameters
   */
  addForce(name, parameters = {}) {
    if (this.change("kdk_system_add_force", String(name))) this.module.tabulatedByLibm.add(name);
    if (this.module.tabulatedByLibm.has(name)) this.portable = false;
    return this.setNewForce(parameters);
  }

  /**
   * Appends the force of a potential, and returns its index.
   * @param {string} formula Such as "-gm / sqrt(r^2 + b^2); b=0.3".
   * @param {Values} parameters These need not be listed after the semicolon.
   */
  addPotential(formula, parameters = {}) {
    this.change("add_formula", "potential", declaring(formula, parameters));
    return this.setNewForce(parameters);
  }

  /**
   * The same for an acceleration.
   * @param {string} formula Such as "-k*x, -k*y; k=2".
   * @param {Values} parameters
   */
  addAcceleration(formula, parameters = {}) {
    this.change("add_formula", "acceleration", declaring(formula, parameters));
    return this.setNewForce(parameters);
  }

  /**
   * @private
   * @param {Values} parameters
   */
  setNewForce(parameters) {
    try {
      for (const [parameter, value] of Object.entries(parameters)) this.setParameter(this.forces, parameter, value);
    } catch (error) {
      this.change("kdk_system_remove_last_force");
      throw error;
    }
    return this.forces++;
  }

  /**
   * @param {number} force
   * @param {string} name
   * @param {number | ArrayLike<number>} value One for all bodies, or one for each.
   */
  setParameter(force, name, value) {
    whole("the force's index", force);
    if (typeof value !== "object") {
      this.change("kdk_system_set_parameter", force, String(name), numeric(name, value));
      return;
    }
    const values = doubles(name, value);
    if (name === "center" && !this.module.call("has_parameter", this.handle, force, name)) {
      this.change("set_center", force, values.length, values);
      return;
    }
    if (values.length !== this.count) throw new KickdriftError(`${name} has ${values.length} values for ${this.count} bodies`);
    const column = `${name} of force ${force}`;
    this.change("kdk_system_set_column", column, 0, values.length, values);
    this.change("kdk_system_bind_parameter", force, String(name), column);
  }

  /** @param {string} name */
  setMethod(name) {
    this.change("kdk_system_set_method", String(name));
  }

  /** @param {number} dt */
  setDt(dt) {
    this.change("kdk_system_set_dt", numeric("dt", dt));
  }

  /** @param {number} t */
  setTime(t) {
    this.change("kdk_system_set_time", numeric("the time", t));
  }

  /**
   * Takes the time, the stops and the doubts of an earlier output.
   * @param {Pick<import("./bodies.js").Bodies, "time" | "statuses">} bodies
   */
  continueFrom({ time, statuses }) {
    if (Number.isNaN(time)) throw new KickdriftError("the bodies of this output have no one time to start from; use the command");
    this.setTime(time);
    for (let i = 0; i < statuses.length; i += 3) {
      this.set("status", [statuses[i + 1]], statuses[i]);
      this.change("kdk_system_date_stop", statuses[i], statuses[i + 2]);
    }
  }

  /** @param {number} tolerance */
  setTolerance(tolerance) {
    this.change("kdk_system_set_tolerance", numeric("the tolerance", tolerance), 0);
  }

  /** @param {number} radius */
  stopBeyond(radius) {
    this.change("kdk_system_stop_beyond", numeric("the radius", radius));
  }

  /** @param {number} radius */
  stopWithin(radius) {
    this.change("kdk_system_stop_within", numeric("the radius", radius));
  }

  /**
   * @param {number} axis
   * @param {number} low
   * @param {number} high
   * @param {"periodic" | "reflect" | "absorb"} boundary
   */
  setWalls(axis, low, high, boundary) {
    this.change("kdk_system_set_walls", whole("the axis", axis), numeric("low", low), numeric("high", high), String(boundary));
  }

  /** @param {string} event Such as "x=0:up", "pericenter" or a formula: "x^2 + y^2 = R0^2; R0=2". */
  stopWhen(event) {
    this.change("kdk_system_stop_when", String(event));
  }

  /** @param {string} event As for stopWhen. */
  setSection(event) {
    this.change("kdk_system_set_section", String(event));
  }

  /** The crossings since the last call: rows of the body's index, t, x and v. */
  takeCrossings() {
    const [count, rows] = this.module.receive(2, (...to) => this.module.must("kdk_system_crossings", this.handle, ...to));
    const crossings = new Float64Array(this.module.buffer, rows, count * (2 + 2 * this.dimension)).slice();
    this.module.call("kdk_system_clear_crossings", this.handle);
    return crossings;
  }

  /** @param {"disc" | "cloud"} kind */
  generate(kind, seed = 1) {
    this.change("kdk_system_generate", String(kind), BigInt(whole("the seed", seed, Number.MAX_SAFE_INTEGER)), BigInt(0));
  }

  /**
   * @param {Field} field
   * @param {ArrayLike<number>} values Body after body, from `first` on.
   */
  set(field, values, first = 0) {
    const flat = doubles(`the ${field}`, values);
    const count = flat.length / this.dimension ** (RANKS[field] || 0);
    this.change("kdk_system_set", idOf(field), whole("first", first), whole("the number of bodies given", count), flat);
  }

  /**
   * @param {Field} field
   * @returns {Float64Array} A copy, body after body.
   */
  get(field) {
    const values = new Float64Array(this.count * this.dimension ** (RANKS[field] || 0));
    this.module.must("kdk_system_get", this.handle, idOf(field), 0, this.count, values);
    return values;
  }

  /**
   * One axis in the module's own memory, to read and write until the next call that is no view.
   * @param {"position" | "velocity"} field
   * @param {number} axis
   */
  view(field, axis) {
    const pointer = field === "position" || field === "velocity"
        ? this.module.call("kdk_system_view", this.handle, idOf(field), whole("the axis", axis)) >>> 0
        : 0;
    if (!pointer) throw new KickdriftError(`there is no view of axis ${axis} of the ${field}`);
    return new (this.precision === "float64" ? Float64Array : Float32Array)(this.module.buffer, pointer, this.count);
  }

  /** @param {number} count Bodies are dropped from the end, or appended at rest at the origin. */
  resize(count) {
    this.change("kdk_system_resize", whole("the count", count));
  }

  /**
   * Removes bodies, listed in rising order, and moves the last ones into their places.
   * @param {ArrayLike<number>} bodies
   * @returns {{from: number, to: number}[]}
   */
  remove(bodies) {
    const indices = Uint32Array.from(bodies, (body) => whole("a body's index", body));
    const room = new Float64Array(indices.length);
    const moveCount = new Float64Array(1);
    this.change("kdk_system_remove", indices.length, new Uint8Array(indices.buffer), room, moveCount);
    const [count] = new Uint32Array(moveCount.buffer);
    const moves = new Uint32Array(room.buffer);
    return Array.from({ length: count }, (_, i) => ({ from: moves[2 * i], to: moves[2 * i + 1] }));
  }

  /** Promises that nothing is written through views, which makes single steps nearly twice as fast. */
  keepAccelerations() {
    this.change("kdk_system_keep_accelerations", 1);
  }

  /** Throws now what the first step would, and also if float32 cannot hold the forces. */
  check() {
    this.change("kdk_system_prepare");
    this.change("kdk_system_check_range");
  }

  /** Unlike stepTo and sample, it does not look for bodies that are unresolved. */
  step(steps = 1) {
    this.settle(whole("the number of steps", steps, Number.MAX_SAFE_INTEGER));
    this.change("kdk_system_step", BigInt(steps));
  }

  /** @param {number} t */
  stepTo(t) {
    this.settle(0, numeric("the time", t) - this.time || 0);
    this.change("kdk_system_step_to", t);
  }

  copy() {
    return this.derive((to) => this.module.must("kdk_system_copy", to, this.handle));
  }

  /**
   * A copy at the time t. This system takes the whole steps before that, and keeps its bits.
   * @param {number} t
   */
  sample(t) {
    this.settle(0, numeric("the time", t) - this.time || 0);
    return this.derive((to) => this.change("kdk_system_sample", t, to));
  }

  /**
   * @private
   * @param {(address: number) => void} make
   */
  derive(make) {
    const [pointer] = this.module.receive(1, make);
    const made = new System(this.module, pointer, this.setUp && [...this.setUp]);
    made.forces = this.forces;
    made.portable = this.portable;
    return made;
  }

  /**
   * A copy that WebGPU steps. This system stays as it is.
   * @param {import("./gpu.js").Gpu} [device] A GPUDevice of your own.
   */
  async toGpu(device) {
    const start = this.copy();
    return GpuSystem.create(start, (name, ...values) => this.module.must(name, start.handle, ...values), device);
  }

  /** @param {System} other A copy, to roll back or forward to. */
  copyFrom(other) {
    if (other.module !== this.module) throw new KickdriftError("the two systems come from different calls of load");
    this.change("kdk_system_copy_into", other.handle);
    this.setUp = undefined;
    this.portable = other.portable;
  }

  /** All that stepping changes, as the records of kdk_system_save. */
  save() {
    const size = this.count * this.module.call("kdk_system_saved_size", this.handle);
    const room = new Float64Array(Math.ceil(size / 8));
    this.module.must("kdk_system_save", this.handle, 0, this.count, room);
    return new Uint8Array(room.buffer, 0, size);
  }

  /** @param {Uint8Array} records From a system with these settings and as many bodies, here or native. */
  restore(records) {
    if (records.length !== this.count * this.module.call("kdk_system_saved_size", this.handle)) this.settle();
    this.change("kdk_system_restore_from", 0, 0, this.count, records, records.length);
    this.setUp = undefined;
  }

  /**
   * The state and the status as UTF-8. Text that a spreadsheet would run gets an apostrophe.
   * @param {import("./bodies.js").Bodies} [from] The file whose own columns pass through.
   */
  toCsv(from) {
    const [pointer, size] = this.module.mustIo("write_bodies", this.handle, from ? from.handle : 0);
    const bytes = new Uint8Array(this.module.buffer, pointer, size).slice();
    this.module.exports.free(pointer);
    return bytes;
  }

  destroy() {
    this.module.call("kdk_system_destroy", this.pointer);
    this.pointer = 0;
    this.setUp = undefined;
  }
}

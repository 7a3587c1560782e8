import { KickdriftError } from "./module.js";

/** The last frame of a CSV file, as the command reads it. Get one from `Kickdrift.readCsv`. */
export class Bodies {
  /**
   * @param {import("./module.js").Module} module
   * @param {Uint8Array} bytes
   * @param {string} name
   */
  constructor(module, bytes, name) {
    const given = module.mustIo("open_bodies", name, bytes, bytes.length);
    const first = given.findIndex((value) => typeof value === "number");
    const [pointer, count, dimension, hasVelocity, time, ...columns] = given.slice(first);
    /** @private */
    this.module = module;
    /** @private @type {number} */
    this.pointer = pointer;
    /** @readonly @type {number} */
    this.count = count;
    /** @readonly @type {number} */
    this.dimension = dimension;
    /** @readonly @type {number} That of an earlier output, or NaN if its bodies share none; else 0. */
    this.time = time;
    /** @readonly @type {string[]} Those besides the state. */
    this.columns = columns;
    /** @readonly @type {string[]} */
    this.warnings = [...new Set(given.slice(0, first))];

    const width = hasVelocity ? 2 * dimension : dimension;
    const rows = new Float64Array(module.buffer, module.call("state_of_bodies", pointer) >>> 0, count * width);
    const part = (/** @type {number} */ offset) =>
      new Float64Array(count * dimension).map(
        (_, i) => rows[offset + Math.floor(i / dimension) * width + (i % dimension)],
      );
    /** @readonly Body after body. */
    this.positions = part(0);
    /** @readonly */
    this.velocities = hasVelocity ? part(dimension) : undefined;
  }

  get handle() {
    if (!this.pointer) throw new KickdriftError("these bodies have been destroyed");
    return this.pointer;
  }

  /** @param {string} name */
  column(name) {
    const values = new Float64Array(this.count);
    this.module.mustIo("column_of_bodies", this.handle, name, values);
    return values;
  }

  /** Rows of the index, the status and the time of each body that an earlier run stopped or doubted. */
  get statuses() {
    return /** @type {number[]} */ (this.module.mustIo("statuses_of_bodies", this.handle));
  }

  destroy() {
    this.module.call("close_bodies", this.pointer);
    this.pointer = 0;
  }
}

/** kickdrift in a browser: the C library as WebAssembly, with the native library's bits. See docs/web.md. */
import { Bodies } from "./bodies.js";
import { GpuSystem } from "./gpu.js";
import { KickdriftError, Module, checkOptions, numeric, whole } from "./module.js";
import { PRECISIONS, System } from "./system.js";

export { Bodies, GpuSystem, KickdriftError, System };

/**
 * @typedef {object} Force
 * @property {string} name
 * @property {string} description
 * @property {string} formula
 * @property {string} kind One of acceleration, kinetic, rate, fields and pair.
 * @property {{name: string, description: string, default: number}[]} parameters A default is NaN if there is none.
 *
 * @typedef {{name: string, description: string, order: number, symplectic: boolean, adaptive: boolean}} Method
 * @typedef {{count: number, dimension?: number, precision?: import("./system.js").Precision}} Shape
 * @typedef {{firstOrder: string, secondOrder: string, omega: number, dt: number}} Premises
 * @typedef {{name: string, figure: string, bound: string, holds: boolean, figures: number[]}} Finding
 */

const KINDS = ["acceleration", "kinetic", "rate", "fields", "pair"];

/**
 * @param {(index: number) => any[]} entryAt Gives nothing past the last.
 */
function listOf(entryAt) {
  const entries = [];
  for (let entry; (entry = entryAt(entries.length)).length; ) entries.push(entry);
  return entries;
}

export class Kickdrift {
  /** @param {Module} module */
  constructor(module) {
    /** @private */
    this.module = module;
    /** @readonly */
    this.version = module.text(module.call("kdk_version"));
    /** @readonly Whether the engine's multiply-add is in use. It changes the speed, and no bit. */
    this.fused = module.fused;
    /** @readonly @type {Force[]} */
    this.forces = listOf((i) => module.must("give_force", i)).map(([name, description, formula, kind, ...rest]) => ({
      name,
      description,
      formula,
      kind: KINDS[kind],
      parameters: Array.from({ length: rest.length / 3 }, (_, i) => ({
        name: rest[3 * i],
        description: rest[3 * i + 1],
        default: rest[3 * i + 2],
      })),
    }));
    /** @readonly @type {Method[]} */
    this.methods = listOf((i) => module.must("give_method", i)).map(([name, description, order, symplectic, adaptive]) => ({
      name,
      description,
      order,
      symplectic: Boolean(symplectic),
      adaptive: Boolean(adaptive),
    }));
  }

  /**
   * Bodies at rest at the origin at t = 0, with no force. Its steps adapt until it gets a dt or a method.
   * @param {Shape} shape Or `Bodies`, for theirs, and to go on from an output.
   */
  system(shape) {
    if (!(shape instanceof Bodies)) checkOptions("system", shape, ["count", "dimension", "precision"]);
    const { count, dimension = 3, precision = "float32" } = /** @type {Shape} */ (shape);
    const id = PRECISIONS.indexOf(precision);
    if (id < 0) throw new KickdriftError(`unknown precision '${precision}'; choose from ${PRECISIONS.join(", ")}`);
    const [pointer] = this.module.receive(1, (to) =>
      this.module.must("kdk_system_create", to, whole("the count", count), whole("the dimension", dimension), id),
    );
    const isNamed = /** @type {Shape} */ (shape).precision !== undefined;
    const system = new System(this.module, pointer, isNamed ? undefined : [["kdk_system_resize", count]]);
    try {
      if (shape instanceof Bodies) system.continueFrom(shape);
    } catch (error) {
      system.destroy();
      throw error;
    }
    return system;
  }

  /**
   * @param {Uint8Array | string} contents
   * @param {string} name For messages.
   */
  readCsv(contents, name = "the CSV") {
    return new Bodies(this.module, typeof contents === "string" ? new TextEncoder().encode(contents) : contents, String(name));
  }

  /**
   * Runs the proofs of `kickdrift verify`. Two methods may take the places of symplectic Euler and Verlet.
   * @param {Partial<Premises>} options
   * @returns {Finding[]}
   */
  verify(options = {}) {
    return listOf((i) => this.measure(options, i)).map(([finding]) => finding);
  }

  /**
   * The same on WebGPU, for the proofs that allow for its rounding.
   * @param {Partial<Premises>} options
   */
  async verifyGpu(options = {}) {
    const findings = [];
    for (let index = 0, paths = new Float64Array(); ; ) {
      const [finding, wanted, steps] = this.measure(options, index, paths);
      if (!finding) return findings;
      const isChosen = /: (order|energy band|mirror|fall|plane)/.test(finding.name);
      const system = new System(this.module, wanted);
      try {
        if (wanted && isChosen) {
          const bodies = await system.toGpu();
          const [x, v] = await bodies.record(steps).finally(() => bodies.destroy());
          paths = Float64Array.from([...paths, ...x, ...v]);
          continue;
        }
      } finally {
        system.destroy();
      }
      if (isChosen) findings.push(finding);
      [index, paths] = [index + 1, new Float64Array()];
    }
  }

  /**
   * Gives a finding, and with `paths` the system and the steps that it still needs; or nothing past the last.
   * @private
   * @param {Partial<Premises>} options
   * @param {number} index
   * @param {Float64Array} [paths]
   * @returns {any[]}
   */
  measure(options, index, paths) {
    checkOptions("verify", options, ["firstOrder", "secondOrder", "omega", "dt"]);
    const { firstOrder = "symplectic-euler", secondOrder = "verlet", omega = 2 * Math.PI, dt = 0.01 } = options;
    const premises = [String(firstOrder), String(secondOrder), numeric("omega", omega), numeric("dt", dt)];
    if (!(omega * dt >= 1e-6 && dt > 0)) throw new KickdriftError("omega and dt must be positive, and their product at least 1e-6");
    const given = this.module.must("give_property", index, ...premises, paths || 0, paths ? paths.length : 0);
    if (!given.length) return [];
    const [wanted, steps, textbook, figure, bound, holds, ...figures] = given;
    const name = textbook.replace(/^symplectic-euler:/, `${firstOrder}:`).replace(/^verlet:/, `${secondOrder}:`);
    return [{ name, figure, bound, holds: Boolean(holds), figures }, wanted, steps];
  }
}

/**
 * Fetches the module from beside this file.
 * @param {{fused?: boolean}} options `fused: false` does without the engine's multiply-add, as Safari must.
 */
export async function load(options = {}) {
  checkOptions("load", options, ["fused"]);
  const { fused = true } = options;
  return new Kickdrift(await Module.load(fused));
}

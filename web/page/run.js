/** The playground's run, and the command that repeats it. */

/**
 * Generated stars, a preset's CSV, or a file that the reader has.
 * @typedef {{name: string, generated?: number, bytes?: Uint8Array, isOnDisk?: boolean, section?: string}} Source
 *
 * @typedef {object} Settings
 * @property {string} force A bundled one's name, or the kind of the formula: potential or acceleration.
 * @property {string} [formula] With its parameters.
 * @property {Record<string, number | string>} parameters A string is "@column".
 * @property {string} method
 * @property {import("../kickdrift/system.js").Precision} precision
 * @property {boolean} [onGpu]
 * @property {number} dt With an adaptive method, only how far a step of the page takes the bodies.
 *
 * @typedef {import("../kickdrift/kickdrift.js").System} System
 */

export const START_FILE = "start.csv";
const MOST_PAIRS = 1e8;
const DOUBTS = ["encounter", "unresolved", "outside"];

/** @param {string} word */
function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
}

/**
 * Takes each `name=@column` out of a formula. Blanks stand in for it, so that an error keeps its place.
 * @param {string} formula
 */
function takeColumns(formula) {
  /** @type {Settings["parameters"]} */
  const parameters = {};
  const text = formula.replace(/;[^]*/, (declarations) =>
    declarations.replace(/([;,]\s*([^\s;,=]+))(\s*=\s*(@[^;,]*))/g, (_, kept, name, taken, column) => {
      parameters[name] = column.trim();
      return kept + " ".repeat(taken.length);
    }),
  );
  return { text, parameters };
}

export class Run {
  /**
   * A change of settings begins a new run where the last one is, so that one command can still repeat it.
   * @param {import("../kickdrift/kickdrift.js").Kickdrift} kickdrift
   * @param {Source} source
   * @param {import("../kickdrift/kickdrift.js").Bodies | undefined} bodies The source's, unless it is generated.
   * @param {Settings} settings
   * @param {System} [before]
   */
  constructor(kickdrift, source, bodies, settings, before) {
    this.source = source;
    this.bodies = bodies;
    this.settings = settings;
    this.law = kickdrift.forces.find(({ name }) => name === settings.force);
    this.adapts = kickdrift.methods.some(({ name, adaptive }) => adaptive && name === settings.method);
    this.t0 = before ? before.time : bodies ? bodies.time : 0;
    this.steps = 0;
    this.system = kickdrift.system({
      count: bodies ? bodies.count : Number(source.generated),
      dimension: bodies ? bodies.dimension : 3,
      precision: settings.precision,
    });
    try {
      this.system.continueFrom({ time: this.t0, statuses: bodies ? bodies.statuses : [] });
      this.configure();
      this.place(before);
      this.system.check();
      this.start = this.system.copy();
    } catch (error) {
      this.system.destroy();
      throw error;
    }
    /** The bodies as they are to be shown. */
    this.now = this.system;
    const fitsFile = source.isOnDisk && !(bodies && bodies.velocities && this.system.isFirstOrder);
    this.needsStartFile = Boolean(before) || !(source.generated || fitsFile);
  }

  /** @private */
  configure() {
    const { force, formula, method, dt } = this.settings;
    const { text, parameters } = formula === undefined ? { text: force, ...this.settings } : takeColumns(formula);
    const values = Object.fromEntries(
      Object.entries(parameters).map(([name, value]) => [name, typeof value === "number" ? value : this.column(name, value)]),
    );
    if (this.law && this.law.kind === "pair") this.limitPairs(values[this.law.parameters[0].name]);
    if (dt === 0) throw new Error("dt must not be zero");
    this.system[force === "potential" ? "addPotential" : force === "acceleration" ? "addAcceleration" : "addForce"](text, values);
    this.system.setMethod(method);
    if (!this.adapts) this.system.setDt(dt);
    if (this.source.section) this.system.setSection(this.source.section);
    this.system.keepAccelerations();
  }

  /**
   * @private
   * @param {string} parameter
   * @param {string} text
   */
  column(parameter, text) {
    if (!this.bodies) throw new Error(`${parameter} is ${text}, but these stars have no columns; give a number, or open a CSV`);
    if (/[,@]/.test(text.slice(1))) throw new Error(`${parameter}: the command cannot name a column with a comma or an @`);
    return this.bodies.column(text.slice(1));
  }

  /**
   * @private
   * @param {number | Float64Array | undefined} masses
   */
  limitPairs(masses) {
    const count = this.system.count;
    const sources = typeof masses === "object" ? masses.filter(Boolean).length : count;
    if (count * sources > MOST_PAIRS)
      throw new Error(`${count} bodies that feel ${sources} others are too many pairs for a page; use the command`);
  }

  /**
   * @private
   * @param {System | undefined} before
   */
  place(before) {
    const { system, bodies } = this;
    if (before) {
      system.set("position", before.get("position"));
      if (!before.isFirstOrder && !system.isFirstOrder) system.set("velocity", before.get("velocity"));
      const names = before.statuses;
      before.get("status").forEach((status, i) => DOUBTS.includes(names[i]) && system.set("status", [status], i));
    } else if (bodies) {
      if (!bodies.velocities && !system.isFirstOrder)
        throw new Error(`${this.source.name} has no column vx; each position needs a velocity, unless the force is of first order`);
      system.set("position", bodies.positions);
      if (bodies.velocities && !system.isFirstOrder) system.set("velocity", bodies.velocities);
    } else {
      system.generate("disc");
    }
  }

  /** @param {number} steps */
  advance(steps) {
    const time = this.t0 + (this.steps + steps) * this.settings.dt;
    if (this.adapts) {
      const sample = this.system.sample(time);
      if (this.now !== this.system) this.now.destroy();
      this.now = sample;
    } else {
      this.system.stepTo(time);
    }
    this.steps += steps;
  }

  get command() {
    const { force, formula, parameters, method, precision, dt } = this.settings;
    const { name, generated, section } = this.source;
    const defaults = new Map(this.law ? this.law.parameters.map((each) => [each.name, each.default]) : []);
    const changed = Object.entries(parameters).filter(([key, value]) => value !== defaults.get(key));
    const assignments = changed.map(([key, value]) => `${key}=${value}`).join(",");
    const own = generated ? ["--generate", `disc:n=${generated},seed=1`] : [name.replace(/^-/, "./-")];
    return [
      "kickdrift",
      "run",
      ...(this.needsStartFile ? [START_FILE] : own),
      ...(formula ? [`--${force}`, formula] : ["--force", assignments ? `${force}:${assignments}` : force]),
      ...["--method", method, "--precision", precision],
      ...(section ? ["--section", section, "--events", "section.csv"] : []),
      ...(this.t0 ? ["--t0", this.t0] : []),
      ...(this.adapts ? ["--until", this.t0 + this.steps * dt] : ["--dt", dt, "--steps", this.steps]),
    ]
      .map((word) => quoted(String(word)))
      .join(" ");
  }

  destroy() {
    for (const system of [this.system, this.start, this.now]) system.destroy();
  }
}

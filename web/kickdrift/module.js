/** Loads a WebAssembly module, and calls its C functions. No part of the interface. */
import { MODULE_URL } from "./location.js";

/** A failure of the library, with its own message. */
export class KickdriftError extends Error {
  /** @param {string} message */
  constructor(message) {
    super(message);
    this.name = "KickdriftError";
  }
}

/**
 * Text and arrays are passed as pointers to copies, and a Float64Array is copied back.
 * @typedef {number | bigint | string | Float64Array | Uint8Array} Argument
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {string} name */
async function compile(name) {
  const response = await fetch(new URL(name, MODULE_URL));
  if (!response.ok) throw new KickdriftError(`cannot load ${response.url}: ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Whether the engine has relaxed SIMD, and rounds its multiply-add once: (1 + e)(1 - e) - 1 is then not 0. */
async function engineFuses() {
  try {
    const probe = /** @type {any} */ ((await WebAssembly.instantiate(await compile("fuses.wasm"))).exports);
    const e = 2 ** -13;
    const f = 2 ** -28;
    return probe.fma_f32(1 + e, 1 - e, -1) === -e * e && probe.fma_f64(1 + f, 1 - f, -1) === -f * f;
  } catch (error) {
    if (error instanceof WebAssembly.CompileError) return false;
    throw error;
  }
}

export class Module {
  /** @param {boolean} fused */
  constructor(fused) {
    this.fused = fused;
    /** @type {any} */
    this.exports = undefined;
    /** @type {any[]} What the last call gave besides its result. */
    this.given = [];
    /** @type {Set<string>} The forces that made their tables with libm, which each does only once. */
    this.tabulatedByLibm = new Set();
  }

  /** @param {boolean} mayFuse */
  static async load(mayFuse) {
    const module = new Module(mayFuse && (await engineFuses()));
    const code = await compile(module.fused ? "kickdrift-fused.wasm" : "kickdrift.wasm");
    const notSupported = () => 58;
    const wasi = Object.fromEntries(WebAssembly.Module.imports(code).map(({ name }) => [name, notSupported]));
    const instance = await WebAssembly.instantiate(code, {
      wasi_snapshot_preview1: {
        ...wasi,
        /** @type {(clock: number, precision: bigint, time: number) => number} */
        clock_time_get: (clock, precision, time) => {
          new DataView(module.buffer).setBigUint64(time >>> 0, BigInt(Math.round(performance.now() * 1e6)), true);
          return 0;
        },
      },
      kickdrift: {
        text: (/** @type {number} */ pointer) => module.given.push(module.text(pointer)),
        number: (/** @type {number} */ number) => module.given.push(number),
        /** @type {(pointer: number, number: number) => number | undefined} In the notation of io/base/digits.cc. */
        shortest: (pointer, number) => {
          const isPlain = Math.abs(number) >= 1e-4 && Math.abs(number) < 1e16;
          const text = isPlain ? String(number) : number.toExponential().replace(/(e.)(\d)$/, (_, sign, digit) => `${sign}0${digit}`);
          return encoder.encodeInto(text, new Uint8Array(module.buffer, pointer >>> 0)).written;
        },
      },
    });
    module.exports = instance.exports;
    module.exports._initialize();
    return module;
  }

  /** @returns {ArrayBuffer} A new one whenever the memory has grown. */
  get buffer() {
    return this.exports.memory.buffer;
  }

  /** @param {number} pointer */
  text(pointer) {
    const bytes = new Uint8Array(this.buffer, pointer >>> 0);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * @param {string} name
   * @param {Argument[]} values
   * @returns {any}
   */
  call(name, ...values) {
    /** @type {{pointer: number, bytes: Uint8Array}[]} */
    const copies = [];
    const pass = (/** @type {Argument} */ value) => {
      if (typeof value === "number" || typeof value === "bigint") return value;
      if (typeof value !== "string" && !ArrayBuffer.isView(value))
        throw new KickdriftError(`${name} cannot take ${value}`);
      if (typeof value === "string" && value.includes("\0")) throw new KickdriftError("text cannot hold a NUL character");
      const array = typeof value === "string" ? encoder.encode(`${value}\0`) : value;
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      const pointer = bytes.length < 2 ** 31 ? this.exports.malloc(bytes.length + 1) >>> 0 : 0;
      if (!pointer) throw new KickdriftError("out of memory");
      new Uint8Array(this.buffer).set(bytes, pointer);
      copies.push({ pointer, bytes: value instanceof Float64Array ? bytes : new Uint8Array() });
      return pointer;
    };
    try {
      this.given = [];
      const result = this.exports[name](...values.map(pass));
      for (const { pointer, bytes } of copies) bytes.set(new Uint8Array(this.buffer, pointer, bytes.length));
      return result;
    } finally {
      for (const { pointer } of copies) this.exports.free(pointer);
    }
  }

  /**
   * Calls a function of the core that returns a status.
   * @param {string} name
   * @param {Argument[]} values
   */
  must(name, ...values) {
    if (this.call(name, ...values)) throw new KickdriftError(this.text(this.call("kdk_error_message")));
    return this.given;
  }

  /**
   * The same for one that reads or writes CSV.
   * @param {string} name
   * @param {Argument[]} values
   */
  mustIo(name, ...values) {
    if (this.call(name, ...values)) throw new KickdriftError(this.text(this.call("kdk_io_error_message")));
    return this.given;
  }

  /**
   * Has C write pointers or sizes to the addresses that `fill` gets, and returns them.
   * @param {number} count
   * @param {(...addresses: number[]) => void} fill
   */
  receive(count, fill) {
    const pointer = this.exports.malloc(4 * count) >>> 0;
    if (!pointer) throw new KickdriftError("out of memory");
    try {
      fill(...Array.from({ length: count }, (_, i) => pointer + 4 * i));
      return Array.from(new Uint32Array(this.buffer, pointer, count));
    } finally {
      this.exports.free(pointer);
    }
  }
}

/**
 * C would wrap or cut any other number in silence.
 * @param {string} name
 * @param {number} value
 */
export function whole(name, value, most = 2 ** 31 - 1) {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new KickdriftError(`${name} is ${value}; it must be a whole number from 0 to ${most}`);
}

/**
 * C would take text as its address.
 * @param {string} name
 * @param {number} value
 */
export function numeric(name, value) {
  if (typeof value === "number") return value;
  throw new KickdriftError(`${name} must be a number, not of the type ${typeof value}`);
}

/**
 * A Float64Array would make NaN of a row, and 0 of null.
 * @param {string} name
 * @param {ArrayLike<number>} values
 */
export function doubles(name, values) {
  if (values instanceof Float64Array || values instanceof Float32Array) return Float64Array.from(values);
  const flat = `${name} must be a flat array of numbers, body after body`;
  if (typeof values !== "object" || !values || !Number.isInteger(values.length)) throw new KickdriftError(flat);
  return Float64Array.from(values, (value, i) => {
    if (typeof value === "number") return value;
    throw new KickdriftError(`${flat}, but item ${i} is ${Array.isArray(value) ? "an array" : `of the type ${typeof value}`}`);
  });
}

/**
 * @param {string} taker
 * @param {object} options
 * @param {string[]} known
 */
export function checkOptions(taker, options, known) {
  const choices = known.join(", ");
  if (typeof options !== "object" || !options) throw new KickdriftError(`${taker} takes an object, with any of ${choices}`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new KickdriftError(`${taker} has no option '${unknown}'; choose from ${choices}`);
}

/** Draws bodies as light on a dark square. */

export const SIDE = 720;
const FEW = 16;
const OPAQUE = 0xff << 24;
export const BLACK = OPAQUE | 0x0c0705;
export const TILT = 0.35;
/** The middle of the values of y that the section preset reaches. */
const SECTION_CENTER = 0.117;

/**
 * @typedef {{view: string, reach: number}} Camera
 * @typedef {import("../kickdrift/kickdrift.js").System} System
 */

/**
 * @param {System} system
 * @param {boolean} hasSection
 */
export function viewsOf(system, hasSection) {
  return [
    ...(system.dimension > 1 ? ["x, y"] : []),
    ...(system.dimension > 2 ? ["x, z", "tilted"] : []),
    ...(system.isFirstOrder ? [] : ["x, vx"]),
    ...(hasSection ? ["section"] : []),
    ...(system.dimension === 1 ? ["x"] : []),
  ];
}

/** @param {System} system */
function radiiOf(system) {
  const [x, axes] = [system.get("position"), system.dimension];
  return new Float64Array(system.count).map((_, i) => Math.hypot(...x.subarray(i * axes, (i + 1) * axes)) || 0);
}

/** @param {number} fraction From a warm centre to a blue edge. */
function byRadius(fraction) {
  const f = Math.min(fraction, 1);
  return [1 - 0.75 * f, 0.58 - 0.08 * f, 0.2 + 0.8 * Math.sqrt(f) * f];
}

/** @param {number} i */
function byIndex(i) {
  return [0, 1, 2].map((channel) => 0.6 + 0.4 * Math.cos(2.4 * i - 0.7 - (2 * Math.PI * channel) / 3));
}

/**
 * Adds the three channels of two pixels at once, each up to 255.
 * @param {number} a
 * @param {number} b
 */
function brighten(a, b) {
  const low = (a & 0x7f7f7f) + (b & 0x7f7f7f);
  const carries = ((a & b) | ((a | b) & low)) & 0x808080;
  return OPAQUE | low | ((a | b) & 0x808080) | ((carries >> 7) * 255);
}

/**
 * The index of the pixel that is so far from the middle, or -1 if it is within `margin` of the edge.
 * @param {number} across
 * @param {number} up
 * @param {number} margin
 */
function locate(across, up, margin) {
  const isInside = Math.abs(across) < SIDE / 2 - margin && Math.abs(up) < SIDE / 2 - margin;
  return isInside ? ((SIDE / 2 - up) | 0) * SIDE + ((SIDE / 2 + across) | 0) : -1;
}

/**
 * @param {Int32Array} places
 * @param {ArrayLike<number>} across
 * @param {ArrayLike<number>} up
 * @param {number} scale
 */
function locateAll(places, across, up, scale) {
  for (let i = 0; i < places.length; i++) places[i] = locate(across[i] * scale, up[i] * scale, 1);
}

/**
 * Most of a frame's work: two pixels by two for each body. With the places known, and the reads before the writes,
 * the waits for memory overlap.
 * @param {Int32Array} pixels
 * @param {Int32Array} colors
 * @param {Int32Array} places
 */
function addLights(pixels, colors, places) {
  for (let i = 0; i < places.length; i++) {
    const at = places[i];
    if (at < 0) continue;
    const color = colors[i];
    const a = pixels[at], b = pixels[at + 1], c = pixels[at + SIDE], d = pixels[at + SIDE + 1];
    pixels[at] = brighten(a, color);
    pixels[at + 1] = brighten(b, color);
    pixels[at + SIDE] = brighten(c, color);
    pixels[at + SIDE + 1] = brighten(d, color);
  }
}

export class Sky {
  /**
   * @param {System} system As it starts.
   * @param {ArrayLike<number>} masses Bodies that have one are drawn larger, if they are few.
   */
  constructor(system, masses) {
    const radii = radiiOf(system);
    const sorted = radii.filter(Number.isFinite).sort();
    const inner = sorted[Math.floor(0.02 * sorted.length)];
    const outer = sorted[Math.floor(0.98 * sorted.length)] || 1;
    /** A view that holds nearly all. */
    this.reach = 1.5 * outer;
    this.leavesTrails = system.count <= FEW;
    const glow = Math.min(255, Math.max(20, 16000 / Math.sqrt(system.count)));
    this.colors = new Int32Array(system.count);
    radii.forEach((radius, i) => {
      const color = system.count <= 100 ? byIndex(i) : byRadius(Math.max(0, radius - inner) / (outer - inner || 1));
      this.colors[i] = color.reduce((sum, part, channel) => sum | ((part * glow) << (8 * channel)), OPAQUE);
    });
    const heavy = Array.from(masses, (_, i) => i).filter((i) => masses[i] > 0);
    this.large = this.leavesTrails ? Array.from(radii, (_, i) => i) : heavy.length <= FEW ? heavy : [];
    this.places = new Int32Array(system.count);
    this.pixels = new Int32Array(SIDE * SIDE);
    /** @type {Camera} */
    this.camera = { view: "", reach: 0 };
  }

  /** Pixels in a unit of length. */
  get scale() {
    return SIDE / 2 / this.camera.reach;
  }

  clear() {
    this.pixels.fill(BLACK);
  }

  /** @param {Camera} camera */
  aim(camera) {
    if (camera.view !== this.camera.view || camera.reach !== this.camera.reach) this.clear();
    this.camera = camera;
  }

  /**
   * @private
   * @param {System} system
   * @returns {[ArrayLike<number>, ArrayLike<number>]} What runs across and up the picture.
   */
  project(system) {
    const axis = (/** @type {number} */ index) => system.view("position", index);
    const { view } = this.camera;
    if (view === "x, y" || view === "x, z") return [axis(0), axis(view === "x, y" ? 1 : 2)];
    if (view === "x, vx" && !system.isFirstOrder) return [axis(0), system.view("velocity", 0)];
    const up = new Float64Array(system.count);
    if (view !== "tilted") return [axis(0), up];
    const [y, z, sin, cos] = [axis(1), axis(2), Math.sin(TILT), Math.cos(TILT)];
    for (let i = 0; i < up.length; i++) up[i] = z[i] * cos + y[i] * sin;
    return [axis(0), up];
  }

  /** @param {System} system */
  drawBodies(system) {
    if (this.camera.view === "section") return;
    const [across, up] = this.project(system);
    if (!this.leavesTrails) {
      this.clear();
      locateAll(this.places, across, up, this.scale);
      addLights(this.pixels, this.colors, this.places);
      return;
    }
    this.colors.forEach((color, i) => {
      const at = locate(across[i] * this.scale, up[i] * this.scale, 0);
      if (at >= 0) this.pixels[at] = color;
    });
  }

  /** @param {Float64Array} crossings Rows of body, t, x, y, vx, vy. */
  drawCrossings(crossings) {
    if (this.camera.view !== "section") return;
    for (let row = 0; row < crossings.length; row += 6) {
      const at = locate((crossings[row + 3] - SECTION_CENTER) * this.scale, crossings[row + 5] * this.scale, 0);
      if (at >= 0) this.pixels[at] = this.colors[crossings[row]];
    }
  }

  fadeTrails() {
    if (!this.leavesTrails || this.camera.view === "section") return;
    const { pixels } = this;
    for (let at = 0; at < pixels.length; at++) if (pixels[at] !== BLACK) pixels[at] -= (pixels[at] >> 5) & 0x070707;
  }

  /**
   * The bytes of an ImageData, which itself would be copied on its way out of a worker.
   * @param {System} system
   */
  picture(system, buffer = new ArrayBuffer(this.pixels.byteLength)) {
    const pixels = new Int32Array(buffer);
    pixels.set(this.pixels);
    if (this.camera.view !== "section" && this.large.length) {
      const [across, up] = this.project(system);
      const places = this.large.map((body) => locate(across[body] * this.scale, up[body] * this.scale, 5));
      for (const at of places.filter((place) => place >= 0))
        for (let down = -4; down <= 4; down++) {
          const half = Math.floor(Math.sqrt(20 - down * down));
          pixels.fill(OPAQUE | 0xe0f6ff, at + down * SIDE - half, at + down * SIDE + half + 1);
        }
    }
    return buffer;
  }
}

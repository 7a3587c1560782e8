/**
 * @typedef {import("./run.js").Settings} Settings
 * @typedef {object} Preset
 * @property {string} caption
 * @property {() => import("./run.js").Source} source
 * @property {Settings} settings
 * @property {number} pace Steps a frame.
 * @property {string} view
 * @property {number} reach Half the width of the view.
 */

/**
 * @param {string} header
 * @param {(number | string)[][]} rows
 */
function csv(header, rows) {
  return new TextEncoder().encode(`${[header, ...rows].join("\n")}\n`);
}

/**
 * Scatters i = 0, 1, 2, … from 0 to 1, in another way for each prime.
 * @param {number} i
 * @param {number} prime
 */
function spread(i, prime) {
  return ((i + 1) ** 2 * Math.sqrt(prime)) % 1;
}

/** In au and years. The planets have their own sizes of orbit and masses, but start on circles. */
function planets() {
  const sun = 4 * Math.PI ** 2;
  const body = (name = "", mass = 0, r = 1, angle = 0, haste = 1, tilt = 0) => {
    const speed = haste * Math.sqrt(sun / r);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return [r * cos, r * sin, 0, -speed * sin, speed * cos, speed * tilt, sun * mass, name];
  };
  const rows = [
    body("Venus", 2.448e-6, 0.723, 1),
    body("Earth", 3.04e-6, 1, 3),
    body("Mars", 3.227e-7, 1.524, 5),
    body("Jupiter", 9.548e-4, 5.203, 0),
  ];
  rows.unshift([0, 0, 0, 0, -9.548e-4 * Math.sqrt(sun / 5.203), 0, sun, "Sun"]);
  for (let i = 0; i < 4000; i++)
    rows.push(body("", 0, 2.2 + spread(i, 2), 2 * Math.PI * spread(i, 3), 0.97 + 0.06 * spread(i, 5), 0.2 * spread(i, 7) - 0.1));
  for (let i = 0; i < 1000; i++) {
    const r = 4.95 + 0.5 * spread(i, 2);
    const angle = ((i % 2 ? 1 : -1) * Math.PI) / 3 + 0.4 * (spread(i, 3) - 0.5);
    rows.push(body("", 0, r, angle, Math.sqrt(2 - r / 5.203) + 0.004 * (spread(i, 5) - 0.5), 0.2 * spread(i, 7) - 0.1));
  }
  return csv("x,y,z,vx,vy,vz,gm,name", rows);
}

/** On x = 0, all with the energy 1/8. */
function oscillators() {
  const rows = [];
  for (let i = 0; rows.length < 64; i++) {
    const [y, vy] = i < 40 ? [-0.42 + (1.08 * i) / 39, 0] : [0.1 * spread(i, 2) - 0.05, 0.96 * spread(i, 3) - 0.48];
    const vx2 = 2 / 8 - vy * vy - y * y + (2 / 3) * y ** 3;
    if (vx2 > 0) rows.push([0, y, Math.sqrt(vx2), vy]);
  }
  return csv("x,y,vx,vy", rows);
}

/** @type {Record<string, {help: string, example: string}>} The forces that are typed. */
export const FORMULAS = {
  potential: {
    help: "Φ, of x, y, z, r and t",
    example: "v0^2/2 * log(core^2 + x^2 + (y/q)^2 + z^2); v0=0.22, core=1, q=0.8",
  },
  acceleration: {
    help: "ax, ay, az, of x, y, z, r, vx, vy, vz and t",
    example: "-v0^2*x/(1 + r^2) - drag*vx, -v0^2*y/(1 + r^2) - drag*vy, -v0^2*z/(1 + r^2); v0=0.22, drag=0.0003",
  },
};

/** @type {Record<string, Preset>} Those that are for a GPU are offered only where there is one. */
export const PRESETS = {
  Galaxy: {
    caption: "100,000 stars wind up in a Milky Way of disc, bulge and halo, in kpc and Myr. Colours show where each began.",
    source: () => ({ name: "disc", generated: 100000 }),
    settings: { force: "galaxy", parameters: {}, method: "verlet", precision: "float32", dt: 0.25 },
    pace: 2,
    view: "x, y",
    reach: 17,
  },
  Planets: {
    caption: "The Sun, four planets and 5,000 asteroids, in au and years. Two swarms of Trojans keep pace with Jupiter.",
    source: () => ({ name: "planets", bytes: planets() }),
    settings: { force: "gravity", parameters: { gm: "@gm" }, method: "verlet", precision: "float64", dt: 0.004 },
    pace: 2,
    view: "x, y",
    reach: 6,
  },
  Section: {
    caption: "64 Hénon–Heiles orbits of energy 1/8, with a dot at (y, vy) each time that one crosses x = 0. Regular orbits draw curves, and chaotic ones a sea.",
    source: () => ({ name: "section", bytes: oscillators(), section: "x=0:up" }),
    settings: { force: "henon-heiles", parameters: {}, method: "yoshida4", precision: "float64", dt: 0.1 },
    pace: 200,
    view: "section",
    reach: 0.6,
  },
  Dipole: {
    caption: "Two charges in a magnetic dipole gyrate, bounce between mirror points and drift around it, as in the Van Allen belts.",
    source: () => ({ name: "dipole", bytes: csv("x,y,z,vx,vy,vz", [[1, 0, 0, 0, 0.6, 0.8], [-1.8, 0, 0, 0, 0.2, 0.35]]) }),
    settings: { force: "dipole", parameters: { moment: 30 }, method: "boris", precision: "float32", dt: 0.002 },
    pace: 150,
    view: "tilted",
    reach: 2,
  },
  Formula: {
    caption: "100,000 stars in an oval halo, whose potential you can type over. It is parsed, differentiated and run here.",
    source: () => ({ name: "disc", generated: 100000 }),
    settings: { force: "potential", parameters: {}, method: "verlet", precision: "float32", dt: 0.25 },
    pace: 2,
    view: "x, y",
    reach: 17,
  },
  Million: {
    caption: "A million stars, which your GPU steps and draws. Choose the force potential to type a galaxy of your own.",
    source: () => ({ name: "disc", generated: 1000000 }),
    settings: { force: "galaxy", parameters: {}, method: "verlet", precision: "float32", dt: 0.25, onGpu: true },
    pace: 2,
    view: "x, y",
    reach: 17,
  },
};

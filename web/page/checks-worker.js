/** Steps the springs, and runs the proofs. */
import { load } from "../kickdrift/kickdrift.js";
import { serve } from "./remote.js";

/** @typedef {ReturnType<typeof checks>} Checks */
/** @typedef {{method: string, omega: number, dt: number}} Premises */

/** @param {import("../kickdrift/kickdrift.js").Kickdrift} kickdrift */
function checks(kickdrift) {
  /** @type {{system: import("../kickdrift/kickdrift.js").System, firstEnergy: number}[]} */
  let springs = [];
  /** The proofs are of these orders, and wisdom-holman needs a star. */
  const methods = kickdrift.methods.filter(({ name, order }) => order <= 2 && name !== "wisdom-holman");

  /**
   * @param {Premises} premises
   * @param {typeof methods} fitting Those that may take the place of the textbook's.
   */
  function optionsFor({ method, omega, dt }, fitting) {
    const chosen = fitting.find(({ name }) => name === method);
    return { omega, dt, ...(chosen && { [chosen.order === 1 ? "firstOrder" : "secondOrder"]: method }) };
  }

  return {
    methods: () => methods.map(({ name }) => name),

    /** @param {Premises} premises */
    verifyGpu: (premises) => kickdrift.verifyGpu(optionsFor(premises, methods.filter(({ symplectic }) => symplectic))),

    /** @param {Premises} premises */
    restart(premises) {
      const { method, omega, dt } = premises;
      const findings = kickdrift.verify(optionsFor(premises, methods));
      const names = [...new Set(["symplectic-euler", "euler", method])];
      for (const { system } of springs) system.destroy();
      springs = names.map((name) => {
        const system = kickdrift.system({ count: 1, dimension: 1 });
        system.addForce("spring", { omega });
        system.setMethod(name);
        system.setDt(dt);
        system.set("position", [1]);
        return { system, firstEnergy: system.get("energy")[0] };
      });
      return { findings, names };
    },

    /** @param {number} steps */
    advance: (steps) =>
      springs.map(({ system, firstEnergy }) => {
        const errors = Array.from({ length: steps }, () => {
          system.step();
          return Math.abs(system.get("energy")[0] / firstEnergy - 1);
        });
        return { errors, x: system.get("position")[0] };
      }),
  };
}

serve(load().then(checks));

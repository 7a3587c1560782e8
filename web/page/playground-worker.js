/** Steps and draws the playground. */
import { load } from "../kickdrift/kickdrift.js";
import { serve } from "./remote.js";
import { Run } from "./run.js";
import { Sky, viewsOf } from "./sky.js";

/** @typedef {import("./run.js").Settings} Settings */
/** @typedef {ReturnType<typeof playground>} Playground */

/** In milliseconds. A frame that would take longer gets fewer steps, so that a change is heard soon. */
const LONGEST_FRAME = 100;
const SHORTER = "restart with a shorter step, or the method adaptive";
const CURES = {
  nonfinite: SHORTER,
  unresolved: `${SHORTER}, in float64`,
  encounter: "restart with the method adaptive",
  unconverged: "they met a point where the force is not finite, or took too many steps",
};

/** @param {import("../kickdrift/kickdrift.js").Kickdrift} kickdrift */
function playground(kickdrift) {
  /** @type {Run} */
  let run;
  /** @type {Sky} */
  let sky;
  const work = { affordable: 1, bodySteps: 0, milliseconds: 0, frames: 0 };

  /** @param {Run} next */
  function replaceRun(next) {
    if (run) run.destroy();
    if (run && run.bodies && run.bodies !== next.bodies) run.bodies.destroy();
    run = next;
    Object.assign(work, { affordable: 1, bodySteps: 0, milliseconds: 0 });
    return { views: viewsOf(run.system, Boolean(run.source.section)), reach: sky.reach, settings: run.settings };
  }

  /** @param {number} steps */
  function advance(steps) {
    const [began, before] = [performance.now(), run.system.bodySteps];
    run.advance(steps);
    work.milliseconds += performance.now() - began;
    work.bodySteps += run.system.bodySteps - before;
    if (run.source.section) sky.drawCrossings(run.system.takeCrossings());
  }

  return {
    catalog() {
      const { forces, methods, version, fused } = kickdrift;
      return { forces, methods, version, fused };
    },

    /**
     * After a failure, the old run goes on.
     * @param {import("./run.js").Source} source
     * @param {Settings} settings
     */
    begin(source, settings) {
      const bodies = source.bytes && kickdrift.readCsv(source.bytes, source.name);
      try {
        const next = new Run(kickdrift, source, bodies, settings);
        sky = new Sky(next.system, bodies && settings.parameters.gm === "@gm" ? bodies.column("gm") : []);
        return replaceRun(next);
      } catch (error) {
        if (bodies) bodies.destroy();
        throw error;
      }
    },

    /**
     * @param {Settings} settings
     * @param {string[]} otherMethods To try in turn if the force does not take the chosen one.
     */
    change(settings, otherMethods) {
      const failures = [];
      for (const method of [settings.method, ...otherMethods]) {
        try {
          return replaceRun(new Run(kickdrift, run.source, run.bodies, { ...settings, method }, run.now));
        } catch (error) {
          failures.push(error);
        }
      }
      throw failures[0];
    },

    /**
     * @param {number} wanted Steps.
     * @param {import("./sky.js").Camera} camera
     * @param {ArrayBuffer} [spent] An earlier frame, to draw over.
     */
    frame(wanted, camera, spent) {
      const steps = Math.min(wanted, work.affordable);
      const began = performance.now();
      sky.aim(camera);
      if (steps && ++work.frames % 20 === 0) sky.fadeTrails();
      const stride = sky.leavesTrails ? 1 : steps;
      for (let done = 0; done < steps; done += stride) {
        advance(stride);
        sky.drawBodies(run.now);
      }
      if (!steps) sky.drawBodies(run.now);
      else work.affordable = Math.ceil(steps * Math.min(4, LONGEST_FRAME / (performance.now() - began)));
      return sky.picture(run.now, spent);
    },

    report() {
      const speed = (1000 * work.bodySteps) / work.milliseconds;
      work.bodySteps *= 0.8;
      work.milliseconds *= 0.8;
      const { count, time, digest, portable } = run.now;
      const { statuses } = run.now;
      const failures = Object.entries(CURES).flatMap(([name, cure]) => {
        const failed = statuses.filter((status) => status.endsWith(name)).length;
        return failed ? [`${failed} of ${count} bodies have the status ${name}; ${cure}`] : [];
      });
      const warnings = [
        ...(run.bodies ? run.bodies.warnings : []),
        ...run.system.warnings,
        ...failures,
      ];
      const { command, needsStartFile } = run;
      return { count, time, digest, portable, speed, warnings, command, needsStartFile };
    },

    /** @param {"start" | "now"} moment */
    csv: (moment) => run[moment].toCsv(run.bodies),
  };
}

serve(load().then(playground));

/** Steps and draws the playground. */
import { load } from "../kickdrift/kickdrift.js";
import { GpuSky } from "./gpu-sky.js";
import { messageOf, serve } from "./remote.js";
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
  /** @type {GpuSky | undefined} While there is one, the run's own system is behind. */
  let gpu;
  /** Why the CPU has taken the GPU's place. */
  let fallback = "";
  const work = { affordable: 1, bodySteps: 0, milliseconds: 0, frames: 0 };

  /** @param {Run} next */
  async function replaceRun(next) {
    if (gpu) for (const each of [gpu, gpu.bodies]) each.destroy();
    [gpu, fallback] = [undefined, ""];
    if (run) run.destroy();
    if (run && run.bodies && run.bodies !== next.bodies) run.bodies.destroy();
    run = next;
    Object.assign(work, { affordable: 1, bodySteps: 0, milliseconds: 0 });
    let bodies;
    try {
      if (run.settings.onGpu) gpu = new GpuSky((bodies = await run.system.toGpu()), sky.colors);
    } catch (error) {
      if (bodies) bodies.destroy();
      fallback = `${messageOf(error)}, so the CPU goes on`;
    }
    return { views: viewsOf(run.system, Boolean(run.source.section)), reach: sky.reach, settings: run.settings };
  }

  /**
   * If the GPU fails, the CPU goes on from the last bodies that it had, and the result is undefined.
   * @template T
   * @param {(gpu: GpuSky) => Promise<T>} act
   */
  async function onGpu(act) {
    try {
      return gpu && (await act(gpu));
    } catch (error) {
      await replaceRun(new Run(kickdrift, run.source, run.bodies, { ...run.settings, onGpu: false }, run.now));
      fallback = `The GPU has failed, so the CPU goes on from t = ${run.t0}: ${messageOf(error)}`;
    }
  }

  const fetchBodies = () => onGpu(({ bodies }) => bodies.copyTo(run.system));

  /**
   * @param {GpuSky} gpu
   * @param {number} steps
   * @param {import("./sky.js").Camera} camera
   * @param {ArrayBuffer} [spent]
   */
  async function frameOnGpu(gpu, steps, camera, spent) {
    const began = performance.now();
    gpu.bodies.step(steps);
    run.steps += steps;
    const picture = await gpu.picture(camera, spent);
    if (steps) work.milliseconds += performance.now() - began;
    work.bodySteps += steps * gpu.bodies.count;
    return picture;
  }

  /**
   * @param {number} steps
   * @param {import("./sky.js").Camera} camera
   * @param {ArrayBuffer} [spent]
   */
  function frameOnCpu(steps, camera, spent) {
    sky.aim(camera);
    if (steps && ++work.frames % 20 === 0) sky.fadeTrails();
    const stride = sky.leavesTrails ? 1 : steps;
    for (let done = 0; done < steps; done += stride) {
      advance(stride);
      sky.drawBodies(run.now);
    }
    if (!steps) sky.drawBodies(run.now);
    return sky.picture(run.now, spent);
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
    async change(settings, otherMethods) {
      await fetchBodies();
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
    async frame(wanted, camera, spent) {
      const steps = Math.min(wanted, work.affordable);
      const began = performance.now();
      const picture = (await onGpu((own) => frameOnGpu(own, steps, camera, spent))) || frameOnCpu(steps, camera, spent);
      if (steps) work.affordable = Math.ceil(steps * Math.min(4, LONGEST_FRAME / (performance.now() - began)));
      return picture;
    },

    report() {
      const speed = (1000 * work.bodySteps) / work.milliseconds;
      work.bodySteps *= 0.8;
      work.milliseconds *= 0.8;
      const { count, time } = gpu ? gpu.bodies : run.now;
      const { digest, portable, statuses } = gpu ? { digest: "", portable: false, statuses: [] } : run.now;
      const failures = Object.entries(CURES).flatMap(([name, cure]) => {
        const failed = statuses.filter((status) => status.endsWith(name)).length;
        return failed ? [`${failed} of ${count} bodies have the status ${name}; ${cure}`] : [];
      });
      const warnings = [
        ...(fallback ? [fallback] : []),
        ...(run.bodies ? run.bodies.warnings : []),
        ...run.system.warnings,
        ...failures,
      ];
      const { command, needsStartFile } = run;
      return { count, time, digest, portable, speed, warnings, command, needsStartFile };
    },

    /** @param {"start" | "now"} moment */
    async csv(moment) {
      if (moment === "now") await fetchBodies();
      return run[moment].toCsv(run.bodies);
    },
  };
}

serve(load().then(playground));

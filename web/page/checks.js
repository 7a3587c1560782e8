/** The live springs, the findings and the strip. */
import { COLORS, drawErrors, drawSprings } from "./chart.js";
import { eachFrame, element, make, offer, show } from "./dom.js";
import { brief, readNumber } from "./numbers.js";
import { connect, messageOf } from "./remote.js";

/** @type {import("./remote.js").Remote<import("./checks-worker.js").Checks>} */
const worker = connect("page/checks-worker.js");
const SECONDS = 10;

/** @typedef {"" | "gpu-"} Prefix Of the ids of a strip, its verdict and its findings. */

/**
 * The first failure stays until the page is loaded again.
 * @param {Prefix} prefix
 * @param {boolean} holds
 * @param {string} verdict
 */
function showVerdict(prefix, holds, verdict) {
  const strip = element(`${prefix}checks`, HTMLElement);
  if (strip.dataset.state === "fail") return;
  strip.dataset.state = holds ? "pass" : "fail";
  show(`${prefix}verdict`, verdict);
}

/**
 * @param {Prefix} prefix
 * @param {unknown} error
 */
export function showFailure(prefix, error) {
  showVerdict(prefix, false, `✗ The checks could not run${prefix && " on the GPU"}: ${messageOf(error)}`);
}

function readPremises() {
  const omega = readNumber("ω", element("omega", HTMLInputElement).value);
  const dt = readNumber("dt", element("spring-dt", HTMLInputElement).value);
  if (!(omega >= 0.01 && omega <= 1000)) throw new Error(`ω is ${omega}; it must be from 0.01 to 1000`);
  if (!(dt >= 0.001 && dt <= 1)) throw new Error(`dt is ${dt}; it must be from 0.001 to 1`);
  return { omega, dt, method: element("spring-method", HTMLSelectElement).value };
}

/**
 * @param {Prefix} prefix
 * @param {import("../kickdrift/kickdrift.js").Finding[]} findings
 * @param {{omega: number, dt: number}} premises
 */
function showFindings(prefix, findings, { omega, dt }) {
  const rows = findings.map(({ name, figure, bound, holds, figures }) => {
    const numbers = make("samp", {}, figures.map((each) => brief(each)).join(" "));
    const detail = make("span", { className: "note" }, `${figure}: `, numbers, ` (bound: ${bound})`);
    return make("li", { className: holds ? "" : "fails" }, make("b", {}, holds ? "ok" : "FAIL"), make("span", {}, name), detail);
  });
  element(`${prefix}findings`, HTMLElement).replaceChildren(...rows);
  const failed = findings.filter(({ holds }) => !holds).map(({ name }) => name).join("; ");
  if (failed) showVerdict(prefix, false, `✗ Failed${prefix && " on the GPU"} with ω = ${brief(omega)} and dt = ${dt}: ${failed}. Reload to start afresh.`);
  else showVerdict(prefix, true, `✓ All ${findings.length} checks of the methods hold ${prefix ? "on its GPU" : "in this browser"}`);
}

/** @param {ReturnType<typeof readPremises>} premises */
function checkGpu(premises) {
  for (const id of ["gpu-checks", "gpu-proofs"]) element(id, HTMLElement).hidden = false;
  worker("verifyGpu", premises).then(
    (findings) => showFindings("gpu-", findings, premises),
    (error) => showFailure("gpu-", error),
  );
}

/** @param {ReturnType<typeof readPremises>} premises */
async function beginRound(premises) {
  const { findings, names } = await worker("restart", premises);
  showFindings("", findings, premises);
  /** @type {import("./chart.js").Trace[]} */
  const traces = names.map((name) => ({ name, x: 1, errors: [] }));
  return { premises, traces, began: performance.now() };
}

/**
 * Takes the steps that the clock has passed, and tells whether they were the last.
 * @param {Awaited<ReturnType<typeof beginRound>>} round
 */
async function catchUp({ premises: { dt }, traces, began }) {
  const elapsed = Math.min((performance.now() - began) / 1000, SECONDS);
  const moved = await worker("advance", Math.floor(elapsed / dt) - traces[0].errors.length);
  moved.forEach(({ x, errors }, i) => Object.assign(traces[i], { x, errors: traces[i].errors.concat(errors) }));
  return elapsed === SECONDS;
}

/** @param {Awaited<ReturnType<typeof beginRound>>} round */
function draw({ premises, traces }) {
  drawSprings(element("springs", HTMLCanvasElement), traces);
  drawErrors(element("chart", HTMLCanvasElement), traces, premises.dt, SECONDS);
  const entries = traces.map(({ name, errors }, i) => {
    const entry = make("li", {}, `● ${name} ${(errors.length ? errors[errors.length - 1] : 0).toExponential(1)}`);
    entry.style.color = COLORS[i];
    return entry;
  });
  element("legend", HTMLElement).replaceChildren(...entries);
}

/** @param {Promise<boolean>} hasGpu */
export async function startChecks(hasGpu) {
  const [form, method] = [element("premises", HTMLFormElement), element("spring-method", HTMLSelectElement)];
  offer(method, await worker("methods"));
  method.value = "symplectic-euler";
  let premises = readPremises();
  let round = await beginRound(premises);
  const checkAnyGpu = async () => (await hasGpu) && checkGpu(premises);
  checkAnyGpu();
  let isInView = false;
  new IntersectionObserver((entries) => (isInView = entries[entries.length - 1].isIntersecting)).observe(element("proofs", HTMLElement));
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => {
    try {
      premises = readPremises();
      show("spring-problem", "");
      checkAnyGpu();
    } catch (error) {
      show("spring-problem", messageOf(error));
    }
  };
  draw(round);
  eachFrame(async () => {
    const isDue = premises !== round.premises || performance.now() - round.began >= 1000 * SECONDS;
    if (!isInView && !isDue) return;
    try {
      const isOver = await catchUp(round);
      if (isInView) draw(round);
      if (isOver || premises !== round.premises) round = await beginRound(premises);
    } catch (error) {
      showFailure("", error);
    }
  });
}

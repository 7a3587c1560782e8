/** The playground's controls. */
import { eachFrame, element, make, offer, show } from "./dom.js";
import { brief, readNumber } from "./numbers.js";
import { FORMULAS, PRESETS } from "./presets.js";
import { connect, messageOf } from "./remote.js";
import { START_FILE } from "./run.js";
import { SIDE } from "./sky.js";

/** @type {import("./remote.js").Remote<import("./playground-worker.js").Playground>} */
const worker = connect("page/playground-worker.js");
/** The precision that stands for the GPU. */
const ON_GPU = "float32, WebGPU";
const MOST_FILE_BYTES = 100e6;
/** The worker draws one frame while the page paints the one before. */
const FRAMES_UNDER_WAY = 2;

const select = (/** @type {string} */ id) => element(id, HTMLSelectElement);
const input = (/** @type {string} */ id) => element(id, HTMLInputElement);
const button = (/** @type {string} */ id) => element(id, HTMLButtonElement);

/** @type {import("../kickdrift/kickdrift.js").Force[]} */
let forces = [];
/** @type {import("./run.js").Source} */
let source;
let reach = 1;
let paused = false;
/** Whether the picture and the figures are behind, even if the run is paused. */
let stale = true;
/** Each action waits for the one before, and frames wait for all. */
let actions = Promise.resolve();

/** @param {() => Promise<void> | void} action */
function attempt(action) {
  actions = actions
    .then(action)
    .then(
      () => show("problem", ""),
      (error) => show("problem", messageOf(error)),
    )
    .then(() => void (stale = true));
}

/** @type {Record<string, HTMLTextAreaElement>} One for each kind of formula, which keeps what was typed. */
const boxes = Object.fromEntries(Object.entries(FORMULAS).map(([kind, { example }]) => [kind, makeBox(example)]));

/** @param {string} value */
function makeBox(value) {
  const box = make("textarea", { name: "formula", value, rows: 3, autocapitalize: "off", spellcheck: false });
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.blur(); // which is when it counts as changed
    box.focus();
  };
  return box;
}

/** @param {Record<string, number | string>} values */
function showForce(values) {
  const kind = select("force").value;
  if (kind in FORMULAS) {
    show("law", "Type a formula, then a semicolon and its parameters, and press Enter.");
    element("parameters", HTMLElement).replaceChildren(make("label", { className: "wide" }, FORMULAS[kind].help, boxes[kind]));
  }
  const force = forces.find(({ name }) => name === kind);
  if (!force) return;
  show("law", `${force.description}: ${force.formula}`);
  const fields = force.parameters.map(({ name, description, default: usual }) => {
    const value = String(name in values ? values[name] : Number.isNaN(usual) ? `@${name}` : usual);
    return make("label", { title: description }, name, make("input", { name, value, autocomplete: "off", spellcheck: false }));
  });
  element("parameters", HTMLElement).replaceChildren(...fields);
}

/** @returns {import("./run.js").Settings} */
function readSettings() {
  const fields = Array.from(element("parameters", HTMLElement).querySelectorAll("input"));
  const box = boxes[select("force").value];
  const onGpu = select("precision").value === ON_GPU;
  return {
    force: select("force").value,
    formula: box && box.value,
    parameters: Object.fromEntries(
      fields.map(({ name, value }) => [name, value.trim().startsWith("@") ? value.trim() : readNumber(name, value)]),
    ),
    method: select("method").value,
    precision: /** @type {import("../kickdrift/system.js").Precision} */ (onGpu ? "float32" : select("precision").value),
    onGpu,
    dt: readNumber("dt", input("dt").value),
  };
}

/** @param {string[]} views */
function offerViews(views, wanted = select("view").value) {
  offer(select("view"), views);
  if (views.includes(wanted)) select("view").value = wanted;
}

/** @param {string} chosen */
function markPreset(chosen) {
  for (const each of element("presets", HTMLElement).children) each.setAttribute("aria-pressed", String(each.textContent === chosen));
  input("zoom").value = "0";
}

/** @param {string} name */
async function choosePreset(name) {
  const { settings, ...preset } = PRESETS[name];
  for (const key of /** @type {const} */ (["force", "method", "precision"])) select(key).value = settings[key];
  if (settings.onGpu) select("precision").value = ON_GPU;
  input("dt").value = String(settings.dt);
  input("pace").value = String(preset.pace);
  if (settings.force in boxes) boxes[settings.force].value = FORMULAS[settings.force].example;
  showForce(settings.parameters);
  source = preset.source();
  offerViews((await worker("begin", source, readSettings())).views, preset.view);
  reach = preset.reach;
  markPreset(name);
  show("caption", preset.caption);
}

/** @param {File} file */
async function openFile(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} has more than 100 MB; use the command`);
  if (/\.(h5|h5md|hdf5)$/i.test(file.name)) throw new Error(`${file.name} is HDF5, which only the command reads; give CSV`);
  const opened = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), isOnDisk: true };
  const begun = await worker("begin", opened, readSettings());
  [source, reach] = [opened, begun.reach];
  offerViews(begun.views, begun.views[0]);
  markPreset("");
  show("caption", `The bodies of ${file.name}.`);
}

/** @param {EventTarget | null} control */
async function changeSetting(control) {
  if (control === input("pace") && !input("pace").validity.valid) throw new Error("the steps a frame must be a whole number from 1 to 10,000");
  if ([input("pace"), input("zoom"), select("view")].some((each) => each === control)) return;
  const isForce = control === select("force");
  if (isForce) showForce({});
  const isNewLaw = isForce || control instanceof HTMLTextAreaElement;
  const changed = await worker("change", readSettings(), isNewLaw ? ["verlet", "boris", "rk4"] : []);
  select("method").value = changed.settings.method;
  offerViews(changed.views);
}

/** @param {boolean} wanted */
function pause(wanted) {
  paused = wanted;
  stale = true;
  show("pause", paused ? "Play" : "Pause");
}

/**
 * Pauses, so that the file goes with the digest and the command that are shown.
 * @param {"start" | "now"} moment
 * @param {string} name
 */
async function download(moment, name) {
  pause(true);
  const href = URL.createObjectURL(new Blob([await worker("csv", moment)], { type: "text/csv" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {string} command Its lines are to break only between words. */
function showCommand(command) {
  const place = element("command", HTMLElement);
  if (place.textContent !== command)
    place.replaceChildren(...command.split(/( )/).map((word) => (word.startsWith("--") ? make("span", {}, word) : word)));
}

/** @param {number} rate Frames a second. */
async function showReport(rate) {
  const pace = paused ? "paused" : rate.toFixed(0); // only a report that is asked for in a pause is the last
  const report = await worker("report");
  show("count", report.count.toLocaleString("en"));
  show("time", brief(report.time, 5));
  show("rate", pace);
  show("speed", Number.isFinite(report.speed) ? `${brief(report.speed / 1e6, 3)} million` : "–");
  show("digest", report.digest || "none");
  showCommand(report.command);
  show("warnings", report.warnings.join("\n"));
  show(
    "promise",
    report.portable
      ? "This command gives the same digest natively:"
      : !report.digest
      ? "WebGPU is outside the bit contract, and nothing there warns of a step that is too long, or of a force that is not finite. This command gives nearly the same orbits:"
      : "This force calls an elementary function, whose last bits differ in a browser. So this command gives nearly the same orbits, but another digest:",
  );
  button("start").hidden = !report.needsStartFile;
}

/** @param {unknown} error */
function stopFor(error) {
  show("problem", messageOf(error));
  if (!paused) pause(true);
}

/**
 * @param {ArrayBuffer | undefined} spent
 * @returns {Promise<ArrayBuffer | void>} Nothing after a failure.
 */
function askForFrame(spent) {
  const pace = input("pace");
  const camera = { view: select("view").value, reach: reach / 2 ** input("zoom").valueAsNumber };
  return worker("frame", paused ? 0 : (pace.validity.valid && pace.valueAsNumber) || 1, camera, spent).catch(stopFor);
}

function animate() {
  const context = element("sky", HTMLCanvasElement).getContext("2d", { alpha: false });
  const counted = { frames: 0, since: performance.now(), rate: 0 };
  /** @type {ReturnType<typeof askForFrame>[]} */
  const frames = [];
  /** @type {ArrayBuffer[]} */
  const spent = [];
  eachFrame(async () => {
    for (let awaited; awaited !== actions; ) await (awaited = actions);
    while (frames.length < FRAMES_UNDER_WAY && (!paused || stale)) {
      frames.push(askForFrame(spent.pop()));
      if (stale) showReport(counted.rate).catch(stopFor);
      stale = false;
    }
    const picture = await frames.shift();
    if (!picture) return;
    if (context) context.putImageData(new ImageData(new Uint8ClampedArray(picture), SIDE, SIDE), 0, 0);
    spent.push(picture);
    counted.frames++;
    const elapsed = performance.now() - counted.since;
    if (elapsed <= 500) return;
    Object.assign(counted, { frames: 0, since: performance.now(), rate: (1000 * counted.frames) / elapsed });
    showReport(counted.rate).catch(stopFor);
  });
}

function listenForFiles() {
  const take = (/** @type {FileList | null} */ files) => {
    const [file, second] = Array.from(files || []);
    if (file) attempt(() => (second ? Promise.reject(new Error("give one file at a time")) : openFile(file)));
  };
  button("open").onclick = () => input("file").click();
  input("file").onchange = () => {
    take(input("file").files);
    input("file").value = "";
  };
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    take(event.dataTransfer && event.dataTransfer.files);
  };
}

function listen() {
  const form = element("settings", HTMLFormElement);
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => attempt(() => changeSetting(target));
  input("zoom").oninput = () => (stale = true);
  button("pause").onclick = () => pause(!paused);
  button("restart").onclick = () => attempt(async () => offerViews((await worker("begin", source, readSettings())).views));
  button("download").onclick = () => attempt(() => download("now", "result.csv"));
  button("start").onclick = () => attempt(() => download("start", START_FILE));
  button("copy").onclick = () =>
    attempt(async () => {
      pause(true);
      if (!navigator.clipboard) throw new Error("this browser keeps its clipboard from the page; select the command instead");
      await navigator.clipboard.writeText((await worker("report")).command);
    });
  listenForFiles();
}

/** @param {boolean} onGpu */
function offerPresets(onGpu) {
  for (const name of Object.keys(PRESETS).filter((each) => Boolean(PRESETS[each].settings.onGpu) === onGpu))
    element("presets", HTMLElement).append(make("button", { type: "button", onclick: () => attempt(() => choosePreset(name)) }, name));
}

/** @param {Promise<boolean>} hasGpu */
export async function startPlayground(hasGpu) {
  const catalog = await worker("catalog");
  forces = catalog.forces;
  offer(select("force"), [...Object.keys(FORMULAS), ...forces.map(({ name }) => name)]);
  offer(select("method"), catalog.methods.map(({ name }) => name));
  offerPresets(false);
  const fma = catalog.fused ? "the CPU's fused multiply-add" : "a fused multiply-add in software";
  show("engine", `kickdrift ${catalog.version}, on one thread with 128-bit lanes and ${fma}. MIT licence.`);
  await choosePreset("Galaxy");
  pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
  listen();
  animate();
  if (!(await hasGpu)) return;
  select("precision").add(new Option(ON_GPU));
  offerPresets(true);
}

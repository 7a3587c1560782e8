import { showFailure, startChecks } from "./checks.js";
import { show } from "./dom.js";
import { startPlayground } from "./playground.js";
import { messageOf } from "./remote.js";

const { gpu } = /** @type {any} */ (navigator);
const hasGpu = Promise.resolve(gpu && gpu.requestAdapter()).then(Boolean, () => false);

startChecks(hasGpu).catch((error) => showFailure("", error));
startPlayground(hasGpu).catch((error) => show("problem", `The playground could not start: ${messageOf(error)}`));

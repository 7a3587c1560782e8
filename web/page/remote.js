/** Calls from the page to a worker's functions. A failure comes back as an Error with its message. */

/** @typedef {Record<string, (...values: any[]) => any>} Functions */

/** @type {(values: unknown[]) => {transfer: ArrayBuffer[]}} An ArrayBuffer that is an argument or a result is moved. */
const moving = (values) => ({
  transfer: /** @type {ArrayBuffer[]} */ (values.filter((value) => value instanceof ArrayBuffer)),
});

/**
 * In a worker. Each call waits for the one before.
 * @param {Promise<Functions>} ready
 */
export function serve(ready) {
  let calls = Promise.resolve();
  self.onmessage = ({ data: { id, name, values } }) => {
    calls = calls
      .then(async () => (await ready)[name](...values))
      .then((result) => self.postMessage({ id, result }, moving([result])))
      .catch((error) => self.postMessage({ id, problem: messageOf(error) }));
  };
}

/**
 * @template {Functions} T
 * @typedef {<K extends keyof T>(name: K, ...values: Parameters<T[K]>) => Promise<Awaited<ReturnType<T[K]>>>} Remote
 */

/**
 * @param {string} url
 * @returns {Remote<any>}
 */
export function connect(url) {
  const worker = new Worker(url, { type: "module" });
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  let calls = 0;
  worker.onmessage = ({ data: { id, result, problem } }) => {
    const call = waiting.get(id);
    waiting.delete(id);
    if (call && problem) call.reject(new Error(problem));
    else if (call) call.resolve(result);
  };
  worker.onerror = () => waiting.forEach((call) => call.reject(new Error(`this browser cannot run ${url} in a worker`)));
  return (name, ...values) =>
    new Promise((resolve, reject) => {
      waiting.set(++calls, { resolve, reject });
      worker.postMessage({ id: calls, name, values }, moving(values));
    });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

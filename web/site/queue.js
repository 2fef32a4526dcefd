/**
 * Runs calls into the module one at a time. A call is suspended while it waits for the GPU, and
 * another must not start then.
 */

import { element } from "./dom.js";
import { host } from "./host.js";
import { isRecoverable, problem, showProblem } from "./messages.js";

/** @type {Promise<unknown>} */
let last = Promise.resolve();
let hasFailed = false;

/**
 * Runs `task` after the earlier ones. If it fails, the page says why, and the result is undefined.
 * After a failure from which the page cannot recover, no more tasks run.
 * @template T
 * @param {() => T | Promise<T>} task
 * @returns {Promise<T | undefined>}
 */
export function enqueue(task) {
  const result = last.then(() => (hasFailed ? undefined : task())).catch(report);
  last = result;
  return result;
}

/** @returns {boolean} */
export function isRunning() {
  return !hasFailed;
}

/**
 * @param {Error} error
 * @returns {undefined}
 */
function report(error) {
  showProblem(host.panic ? problem("Panic", host.panic) : error);
  if (!isRecoverable(error)) {
    hasFailed = true;
    element("controls", HTMLFieldSetElement).disabled = true;
    element("report-dialog", HTMLDialogElement).close();
  }
  return undefined;
}

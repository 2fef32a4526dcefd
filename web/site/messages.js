/** The cards over the picture: progress, and what has gone wrong with what to do about it. */

import { button, element, setText, show } from "./dom.js";

const BROWSERS = "Use a current Chrome, Edge, Firefox or Safari";

/**
 * A title and advice for each name that an error can have. `lib.rs` gives the last four.
 * @type {Record<string, [string, string]>}
 */
const PROBLEMS = {
  Insecure: ["WebGPU needs a secure address", "Open this page over https, or from localhost."],
  NoWebGpu: [
    "This browser has no WebGPU",
    `${BROWSERS}. On Linux, WebGPU may have to be turned on in the browser's settings.`,
  ],
  NoJspi: [
    "This browser is too old for Flotsam",
    "It lacks WebAssembly's promise integration (JSPI), which came with Chrome and Edge 137, " +
      "Firefox 153 and Safari 27. Please update it.",
  ],
  Download: ["Flotsam could not be downloaded", "Check your connection, and reload."],
  OwnFile: [
    "This address names a file that the page does not have",
    "A dropped file never leaves its tab. Drop it on the page again, or choose another scene.",
  ],
  Warning: ["The scene runs, but may have a mistake", ""],
  NoAdapter: [
    "The browser offers no GPU",
    "Turn on hardware acceleration in its settings, or update your graphics driver, and reload.",
  ],
  Device: [
    "The GPU has stopped",
    "It may have run out of memory, or its driver may have been reset. Reload to go on. If that " +
      "happens again, try fewer bodies.",
  ],
  Limit: [
    "This scene is too large",
    "Try fewer bodies, or close other tabs. Flotsam's desktop program can run larger scenes.",
  ],
  Input: ["This scene cannot be opened", "Correct the address or the file, or choose another scene."],
};

/** @type {[string, string]} */
const CRASH = [
  "Flotsam has crashed",
  "A very large scene can use up the page's memory, so try fewer bodies. Otherwise this is a " +
    "fault in Flotsam: please report it with the message above.",
];

/**
 * Whether the page can go on after this error.
 * @param {Error} error
 * @returns {boolean}
 */
export function isRecoverable(error) {
  return ["Input", "Limit", "OwnFile", "Warning"].includes(error.name);
}

/**
 * @param {string} name a key of `PROBLEMS`
 * @param {string} message
 * @returns {Error}
 */
export function problem(name, message = "") {
  return Object.assign(new Error(message), { name });
}

/** @param {Error} error */
export function showProblem(error) {
  const [title, advice] = PROBLEMS[error.name] ?? CRASH;
  setText("problem-title", title);
  setText("problem-message", error.message);
  setText("problem-advice", advice);
  show("dismiss", isRecoverable(error));
  show("restart", error.name === "Device" || !(error.name in PROBLEMS));
  show("problem", true);
  hideProgress();
}

export function hideProblem() {
  show("problem", false);
}

/**
 * @param {string} text
 * @param {number} [fraction] left out if it is not known
 */
export function showProgress(text, fraction) {
  const bar = element("progress-bar", HTMLProgressElement);
  if (fraction === undefined) {
    bar.removeAttribute("value");
  } else {
    bar.value = fraction;
  }
  setText("progress-text", text);
  show("progress", true);
}

export function hideProgress() {
  show("progress", false);
}

button("dismiss").onclick = hideProblem;
button("reload").onclick = () => location.reload();

/** Checks the browser, loads the module, and starts the page. */

import { setUpBenchmark } from "./benchmark.js";
import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { host } from "./host.js";
import { problem } from "./messages.js";
import { enqueue } from "./queue.js";
import { Stage } from "./stage.js";
import { setUpToolbar } from "./toolbar.js";
import load, { createViewer } from "./module/flotsam_web.js";

/** @returns {Promise<void>} */
async function checkBrowser() {
  if (!isSecureContext) {
    throw problem("Insecure");
  } else if (!navigator.gpu) {
    throw problem("NoWebGpu");
  } else if (!("Suspending" in WebAssembly)) {
    throw problem("NoJspi");
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw problem("NoAdapter");
  }
  host.gpuName = `${adapter.info.vendor} ${adapter.info.architecture}`.trim();
}

/**
 * The canvas would take every key. This leaves the browser its own, and the way out by Tab.
 * @param {KeyboardEvent} event
 */
function keepBrowserKeys(event) {
  const isBrowsers = event.ctrlKey || event.metaKey || ["Tab", "F11", "F12"].includes(event.key);
  if (isBrowsers && event.target instanceof HTMLCanvasElement) {
    event.stopPropagation();
  }
}

const stage = await enqueue(async () => {
  await checkBrowser();
  await load().catch((/** @type {Error} */ error) => {
    throw problem("Download", error.message);
  });
  return new Stage(await createViewer(element("canvas", HTMLCanvasElement)));
});

if (stage) {
  addEventListener("keydown", keepBrowserKeys, { capture: true });
  setUpToolbar(stage);
  setUpBenchmark();
  const editor = new Editor(stage);
  enqueue(() => editor.openAddress());
  stage.run();

  /** For the console: the camera, the views and each body's position. */
  const report = () => enqueue(async () => JSON.parse(await stage.viewer.report()));
  Object.assign(globalThis, { flotsam: { report } });
}

/** Runs `bench` and `compare` on the visitor's GPU, and gives a report to copy. */

import { button, element, setText } from "./dom.js";
import { host } from "./host.js";
import { bench, compare } from "./module/flotsam_web.js";
import { enqueue } from "./queue.js";

/**
 * The arguments of `flotsam bench` for each choice. The first is the default.
 * @type {Record<string, string>}
 */
const EXTENTS = {
  "Stacks and crates, up to 100,000 bodies": "stacks crates --bodies 1000,10000,100000",
  "Stacks and crates, 100 bodies": "stacks crates --bodies 100",
  "All stress scenes, up to 100,000 bodies": "--bodies 1000,10000,100000",
};
/** Crates that land on water and on each other. The CPU reference has one thread here. */
const COMPARISON = "crates --bodies 100 --steps 40";

export function setUpBenchmark() {
  const dialog = element("report-dialog", HTMLDialogElement);
  const extent = element("extent", HTMLSelectElement);
  const report = element("report", HTMLTextAreaElement);
  Object.entries(EXTENTS).forEach(([label, words]) => extent.add(new Option(label, words)));

  button("benchmark").onclick = () => dialog.showModal();
  button("close").onclick = () => dialog.close();
  button("stop").onclick = dialog.onclose = () => {
    host.isInterrupted = true;
    if (!button("stop").disabled) {
      showStatus("Stopping…");
    }
  };
  button("start").onclick = async () => {
    [host.isInterrupted, report.value] = [false, ""];
    setRunning(true);
    await enqueue(() => measure(extent.value, report));
    setRunning(false);
  };
  button("copy").onclick = () => {
    report.select();
    navigator.clipboard.writeText(report.value).then(
      () => showStatus("Copied."),
      () => showStatus("The browser keeps this page from the clipboard. Copy the selected text."),
    );
  };
}

/**
 * @param {string} words the arguments of `flotsam bench`
 * @param {HTMLTextAreaElement} report
 * @returns {Promise<void>}
 */
async function measure(words, report) {
  host.onNote = (message) => {
    report.value += `${message}\n`;
    report.scrollTop = report.scrollHeight;
  };
  showStatus("Timing. This can take a few minutes.");
  const times = await bench([...words.split(" "), "--backend=gpu"]);
  report.value = times;
  if (!host.isInterrupted) {
    showStatus("Checking each pass against the CPU reference.");
    const passes = await compare(COMPARISON.split(" "));
    report.value = `${times}\n\n\`flotsam compare ${COMPARISON}\`\n\n\`\`\`\n${passes}\n\`\`\`\n`;
  }
  report.scrollTop = 0;
  showStatus(host.isInterrupted ? "Stopped." : "Done.");
}

/** @param {boolean} isRunning */
function setRunning(isRunning) {
  button("start").disabled = button("copy").disabled = isRunning;
  button("stop").disabled = !isRunning;
}

/** @param {string} text */
function showStatus(text) {
  setText("report-status", text);
}

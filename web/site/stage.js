/** The viewer on the canvas: opens scenes, and runs the frames. */

import { currentQuery, queryFor, setQuery, viewArguments } from "./address.js";
import { host } from "./host.js";
import { hideProblem, hideProgress, problem, showProblem, showProgress } from "./messages.js";
import { enqueue, isRunning } from "./queue.js";

/**
 * See `View::status`.
 * @typedef {object} Status
 * @property {string} scene
 * @property {number} bodies
 * @property {boolean} resizable
 * @property {number} steps
 * @property {boolean} paused
 * @property {boolean} throws
 * @property {boolean} panel
 */

/** A longer gap between frames, in ms, is a hidden tab or a benchmark. The world sits that out. */
const MAX_FRAME_GAP = 500;

export class Stage {
  /** Null until a scene has opened. @type {Status | null} */
  status = null;
  /** Each is called after every frame. @type {((status: Status) => void)[]} */
  listeners = [];

  /** @param {import("./module/flotsam_web.js").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /**
   * Opens the scene of a query. If that throws, the old scene goes on. It must run in the queue.
   * @param {URLSearchParams} query
   * @returns {Promise<void>}
   */
  async open(query) {
    /** @type {string[]} */
    const warnings = [];
    host.onNote = (message) => warnings.push(message);
    host.paths.clear();
    hideProblem();
    showProgress("Building the scene…");
    try {
      // Building does not pause for the browser to paint, so let it paint first.
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      await this.viewer.open(viewArguments(query));
    } finally {
      hideProgress();
    }
    this.status = JSON.parse(this.viewer.status());
    setQuery(query);
    if (warnings.length > 0) {
      showProblem(problem("Warning", warnings.join("\n")));
    }
  }

  /** @param {"paused" | "throws" | "panel"} name */
  toggle(name) {
    if (this.status) {
      this.status[name] = !this.status[name];
      this.viewer.setSwitches(this.status.paused, this.status.throws, this.status.panel);
    }
  }

  /** @returns {Promise<void>} when the page has failed */
  async run() {
    let lastEnd = 0;
    while (isRunning()) {
      await new Promise(requestAnimationFrame);
      await enqueue(async () => {
        await this.viewer.frame(performance.now() - lastEnd < MAX_FRAME_GAP);
        lastEnd = performance.now();
        hideProgress();
        this.#publish(JSON.parse(this.viewer.status()));
      });
    }
  }

  /** @param {Status | null} status */
  #publish(status) {
    // The viewer's own panel can change the scene and its size too.
    if (status && this.status && status.scene !== this.status.scene) {
      setQuery(queryFor(status.scene));
    } else if (status && this.status && status.bodies !== this.status.bodies) {
      const query = currentQuery();
      query.set("bodies", String(status.bodies));
      setQuery(query);
    }
    this.status = status;
    if (status) {
      this.listeners.forEach((listener) => listener(status));
    }
  }
}

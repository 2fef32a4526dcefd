/** What the visitor has typed, by scene. It outlasts a look at another scene, and a reload. */

const KEY = "flotsam-drafts";

/** @returns {[string, string][]} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    // A browser may be set to refuse storage. Then drafts last as long as the page.
    return [];
  }
}

export const drafts = new Map(stored());

addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify([...drafts])));

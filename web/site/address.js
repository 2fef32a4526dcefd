/** The page's address, whose query has the options of `flotsam view`. */

const DEFAULT_SCENE = "crates";
/** What other sites add to the links that they show. */
const TRACKING = /^(utm_.*|.*clid|ref)$/;

/** The query of the scene that runs. The address may have one that has been refused. */
let accepted = new URLSearchParams();

/**
 * Turns `?scene=pile&bodies=500&paused` into `--bodies=500 --paused -- pile`.
 * @param {URLSearchParams} query
 * @returns {string[]}
 */
export function viewArguments(query) {
  const options = [...query]
    .filter(([key]) => key !== "scene" && !TRACKING.test(key))
    .map(([key, value]) => (value === "" ? `--${key}` : `--${key}=${value}`));
  return [...options, "--", query.get("scene") || DEFAULT_SCENE];
}

/** @returns {URLSearchParams} */
export function currentQuery() {
  return new URLSearchParams(location.search);
}

/**
 * The query for another scene. It keeps only the options that are not the old scene's.
 * @param {string} scene
 * @returns {URLSearchParams}
 */
export function queryFor(scene) {
  const kept = [...accepted].filter(([key]) => ["backend", "color", "show", "hide"].includes(key));
  return new URLSearchParams([["scene", scene], ...kept]);
}

/** @param {URLSearchParams} query */
export function setQuery(query) {
  accepted = query;
  history.replaceState(null, "", `?${query}`);
}

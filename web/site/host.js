/** What the WebAssembly module calls in place of a file system and a terminal. See `src/host.rs`. */

import { showProgress } from "./messages.js";

/** What the module and the rest of the page share. */
export const host = {
  /** The visitor's files, by name. @type {Map<string, Uint8Array>} */
  files: new Map(),
  /** The path by which the scene has first asked for each. @type {Map<string, string>} */
  paths: new Map(),
  /** Takes the lines that a command writes to standard error. @type {(message: string) => void} */
  onNote: () => {},
  isInterrupted: false,
  gpuName: "",
  /** The message of the panic that has stopped the module, if one has. */
  panic: "",
};

/**
 * A dropped file has a name but no folder, so `meshes/hull.obj` finds `hull.obj`.
 * @param {string} path
 * @returns {Uint8Array | undefined}
 */
export function readFile(path) {
  const name = path.replace(/^.*[/\\]/, "");
  const first = host.paths.get(name) ?? path;
  host.paths.set(name, first);
  if (first !== path) {
    note(`warning: ${first} and ${path} are the same file here. If they differ, rename one.`);
  }
  return host.files.get(name);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer> | string} contents
 */
export function saveFile(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {string} message */
export function note(message) {
  host.onNote(message);
}

/**
 * @param {number} done
 * @param {number} total
 */
export function showCompiledShaders(done, total) {
  showProgress(`Compiling shaders: ${done} of ${total}`, done / total);
}

/** @returns {boolean} */
export function isInterrupted() {
  return host.isInterrupted;
}

/** @returns {string} */
export function browserName() {
  return navigator.userAgent;
}

/** @returns {string} */
export function gpuName() {
  return host.gpuName || "WebGPU";
}

/** @param {string} message */
export function notePanic(message) {
  host.panic = message;
}

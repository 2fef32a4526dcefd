/** Edits the scene's text, and takes the visitor's files. They never leave the page. */

import { currentQuery, queryFor } from "./address.js";
import { button, element, setText, show } from "./dom.js";
import { host, saveFile } from "./host.js";
import { isRecoverable, problem } from "./messages.js";
import { sceneText } from "./module/flotsam_web.js";
import { enqueue } from "./queue.js";

/** As for a file on a desktop. */
const MAX_FILE_BYTES = 512 << 20;
const GLTF = /\.(gltf|glb)$/i;
/** What a scene may name, but is no scene itself. */
const ASSET = /\.(obj|stl|bin|csv|tsv|png|jpe?g|mtl)$/i;

export class Editor {
  #source = element("source", HTMLTextAreaElement);
  /** The scene that the text belongs to, and the one that the viewer had at the last frame. */
  #scene = "";
  #shownScene = "";
  /** Text that has been typed, by scene, so that a look at another scene loses nothing. @type {Map<string, string>} */
  #drafts = new Map();

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const chooser = element("files", HTMLInputElement);
    button("edit").onclick = () => this.#setOpen(button("edit").ariaPressed !== "true");
    button("apply").onclick = () => this.#apply();
    button("choose").onclick = () => chooser.click();
    button("download").onclick = () => saveFile(this.#fileName(), this.#source.value);
    this.#source.oninput = () => this.#drafts.set(this.#scene, this.#source.value);
    this.#source.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        this.#apply();
      }
    };
    chooser.onchange = () => {
      this.#take([...(chooser.files ?? [])]);
      chooser.value = "";
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      if (event.dataTransfer?.files.length) {
        event.preventDefault();
        this.#take([...event.dataTransfer.files]);
      }
    };
    stage.listeners.push(({ scene }) => {
      if (scene !== this.#shownScene) {
        this.#shownScene = scene;
        this.#edit(scene);
      }
    });
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    button("edit").ariaPressed = String(isOpen);
    show("editor", isOpen);
  }

  /**
   * Shows a scene's text. A glTF file is shown as a scene that includes it.
   * @param {string} scene
   */
  #edit(scene) {
    const include = `[[include]]\nfile = ${JSON.stringify(scene)}\n`;
    this.#source.value = this.#drafts.get(scene) ?? (GLTF.test(scene) ? include : sceneText(scene));
    this.#scene = scene;
    show("source-error", false);
  }

  /** @returns {string} the name under which the edited text is kept */
  #fileName() {
    const scene = this.#scene || "scene";
    return host.files.has(scene) && !GLTF.test(scene) ? scene : `${scene}.toml`;
  }

  #apply() {
    const name = this.#fileName();
    host.files.set(name, new TextEncoder().encode(this.#source.value));
    this.#drafts.delete(this.#scene);
    this.#scene = name;
    enqueue(() => this.#run(name));
  }

  /**
   * Keeps the files, and opens the scene among them. With meshes alone, it tries the last scene again.
   * @param {File[]} files
   */
  #take(files) {
    enqueue(async () => {
      for (const file of files) {
        host.files.set(file.name, await bytesOf(file));
        this.#drafts.delete(file.name);
      }
      const names = files.map((file) => file.name);
      const scene =
        names.find((name) => /\.toml$/i.test(name)) ??
        names.find((name) => GLTF.test(name) && !this.#source.value.includes(name)) ??
        names.find((name) => !ASSET.test(name) && !GLTF.test(name)) ??
        (host.files.has(this.#scene) ? this.#scene : names[0]);
      if (scene !== undefined) {
        this.#edit(scene);
        await this.#run(scene);
      }
    });
  }

  /**
   * Opens a file, and shows a mistake in it beside its text.
   * @param {string} name
   * @returns {Promise<void>}
   */
  async #run(name) {
    const query = queryFor(name);
    // An edit keeps the number of bodies, unless it is another scene's or cannot be changed any more.
    const bodies = currentQuery().get("bodies");
    const isSameScene = [this.#shownScene, `${this.#shownScene}.toml`].includes(name);
    if (bodies && isSameScene && this.#source.value.includes("grows")) {
      query.set("bodies", bodies);
    }
    try {
      await this.stage.open(query);
      show("source-error", false);
    } catch (error) {
      if (!(error instanceof Error && isRecoverable(error))) {
        throw error;
      }
      setText("source-error", error.message);
      show("source-error", true);
      this.#setOpen(true);
    }
  }
}

/**
 * @param {File} file
 * @returns {Promise<Uint8Array>}
 */
async function bytesOf(file) {
  if (file.size > MAX_FILE_BYTES) {
    throw problem("Limit", `${file.name}: the limit for a file is ${MAX_FILE_BYTES >> 20} MiB`);
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw problem("Input", `${file.name} cannot be read. If it is a folder, drop the files in it.`);
  }
}

/** Edits the scene's text, and takes the visitor's files. They never leave the page. */

import { currentQuery, queryFor } from "./address.js";
import { button, element, setText, show } from "./dom.js";
import { drafts } from "./drafts.js";
import { host, saveFile } from "./host.js";
import { isRecoverable, problem } from "./messages.js";
import { sceneText } from "./module/flotsam_web.js";
import { enqueue } from "./queue.js";

/** As for a file on a desktop. */
const MAX_FILE_BYTES = 512 << 20;
const GLTF = /\.(gltf|glb)$/i;
/** What a scene may name. */
const ASSET = /\.(obj|stl|bin|csv|tsv|gltf|glb)$/i;
const SNAPSHOT = /\.snap$/i;

export class Editor {
  #source = element("source", HTMLTextAreaElement);
  /** The scene that the text belongs to, and the one that the viewer had at the last frame. */
  #scene = "";
  #shownScene = "";

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    const chooser = element("files", HTMLInputElement);
    button("edit").onclick = () => this.#setOpen(button("edit").ariaPressed !== "true");
    button("apply").onclick = () => enqueue(() => this.#apply());
    button("choose").onclick = () => chooser.click();
    button("download").onclick = () => saveFile(this.#fileName(), this.#source.value);
    this.#source.oninput = () => drafts.set(this.#scene, this.#source.value);
    this.#source.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        enqueue(() => this.#apply());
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

  /**
   * Opens the scene of the address. After a reload, that may be a text that was typed here.
   * @returns {Promise<void>}
   */
  async openAddress() {
    const query = currentQuery();
    const scene = query.get("scene") ?? "";
    // No built-in scene has a dot in its name.
    for (const [name, text] of drafts) {
      if (name.includes(".") && !GLTF.test(name)) {
        host.files.set(name, new TextEncoder().encode(text));
      }
    }
    if (host.files.has(scene)) {
      this.#edit(scene);
      await this.#run(query);
    } else if (scene.includes(".") || query.has("resume")) {
      throw problem("OwnFile", query.get("resume") ?? scene);
    } else {
      await this.stage.open(query);
    }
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
    this.#source.value = drafts.get(scene) ?? (GLTF.test(scene) ? include : sceneText(scene));
    this.#scene = scene;
    show("source-error", false);
  }

  /** @returns {string} the name under which the edited text is kept */
  #fileName() {
    const scene = this.#scene || "scene";
    if (host.files.has(scene) && !GLTF.test(scene)) {
      return scene;
    }
    // An earlier edit of the same built-in scene must not be overwritten.
    let name = `${scene}.toml`;
    for (let copy = 2; host.files.has(name); copy++) {
      name = `${scene}-${copy}.toml`;
    }
    return name;
  }

  /**
   * Runs the text, with the options of the scene that it was made from.
   * @returns {Promise<void>}
   */
  async #apply() {
    const [name, text] = [this.#fileName(), this.#source.value];
    const query = this.#scene === this.#shownScene ? currentQuery() : queryFor(name);
    query.set("scene", name);
    query.delete("resume");
    if (!/\bgrows\s*=/.test(text)) {
      query.delete("bodies");
    }
    host.files.set(name, new TextEncoder().encode(text));
    drafts.delete(this.#scene);
    drafts.set(name, text);
    this.#scene = name;
    await this.#run(query);
  }

  /**
   * Keeps the files, and opens the scene among them. Without one, they are for the scene at hand.
   * @param {File[]} files
   */
  #take(files) {
    enqueue(async () => {
      for (const file of files) {
        host.files.set(file.name, await bytesOf(file));
        drafts.delete(file.name);
      }
      const names = files.map((file) => file.name);
      const mentioned = this.#source.value.split(/["'/\\]/);
      const scene =
        names.find((name) => /\.toml$/i.test(name)) ??
        names.find((name) => GLTF.test(name) && !mentioned.includes(name));
      const snapshot = names.find((name) => SNAPSHOT.test(name));
      const isForScene = scene === undefined && names.some((name) => ASSET.test(name));

      if (scene === undefined && snapshot !== undefined) {
        const query = currentQuery();
        query.set("resume", snapshot);
        await this.stage.open(query);
      } else if (isForScene && drafts.has(this.#scene)) {
        await this.#apply();
      } else {
        const name = isForScene && host.files.has(this.#scene) ? this.#scene : (scene ?? names[0]);
        if (name !== undefined) {
          this.#edit(name);
          await this.#run(queryFor(name));
        }
      }
    });
  }

  /**
   * Opens the visitor's scene, and shows a mistake in it beside its text.
   * @param {URLSearchParams} query
   * @returns {Promise<void>}
   */
  async #run(query) {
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

/** The controls above the picture. */

import { currentQuery, queryFor } from "./address.js";
import { button, element } from "./dom.js";
import { scenes } from "./module/flotsam_web.js";
import { enqueue } from "./queue.js";

const SWITCHES = /** @type {const} */ (["paused", "throws", "panel"]);

/** @param {import("./stage.js").Stage} stage */
export function setUpToolbar(stage) {
  const canvas = element("canvas", HTMLCanvasElement);
  const list = element("scene", HTMLSelectElement);
  const count = element("bodies", HTMLInputElement);
  /** Whether the controls have a choice that is yet to be opened. */
  let isAhead = false;

  /** @param {URLSearchParams} query */
  async function open(query) {
    isAhead = true;
    await enqueue(() => stage.open(query));
    isAhead = false;
  }

  /** @type {{name: string, description: string}[]} */
  const builtIn = JSON.parse(scenes()).scenes;
  for (const { name, description } of builtIn) {
    list.add(Object.assign(new Option(name), { title: description }));
  }
  list.selectedIndex = -1;
  // As for the switches below: after a choice by mouse, the arrow keys should drive the car.
  let isByPointer = false;
  list.onpointerdown = list.onkeydown = (/** @type {Event} */ event) =>
    (isByPointer = event instanceof PointerEvent);
  list.onchange = () => {
    if (isByPointer) {
      canvas.focus();
    }
    open(queryFor(list.value));
  };
  count.onchange = () => {
    if (count.value !== "" && count.reportValidity()) {
      const query = currentQuery();
      query.delete("resume");
      query.set("bodies", String(count.valueAsNumber));
      canvas.focus();
      open(query);
    }
  };
  for (const name of SWITCHES) {
    button(name).onclick = (event) => {
      enqueue(() => stage.toggle(name));
      // After a click, the keys should go to the viewer. One who came by Tab stays on the button.
      if (event.detail > 0) {
        canvas.focus();
      }
    };
  }

  stage.listeners.push((status) => {
    SWITCHES.forEach((name) => (button(name).ariaPressed = String(status[name])));
    if (!isAhead && list.value !== status.scene) {
      if (![...list.options].some((option) => option.value === status.scene)) {
        list.add(new Option(status.scene, status.scene), 0);
      }
      list.value = status.scene;
    }
    count.disabled = !status.resizable;
    if (!isAhead && document.activeElement !== count) {
      count.value = String(status.bodies);
    }
  });
  element("controls", HTMLFieldSetElement).disabled = false;
}

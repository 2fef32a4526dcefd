import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  PHONE,
  ROOT,
  TINY,
  distance,
  drop,
  nativePositions,
  reportWhen,
  screenshot,
  until,
  visit,
} from "./support.js";

/** The front of the crate is 10 m from the eye, where the picture is 20 m high. */
const CRATE = `
world = { gravity = [0, 0, 0], sleep = false }
camera = { position = [0, 0, 10.5], target = [0, 0, 0], fov = 90 }
body = [{ name = 'crate', color = 'red', drag = 5, collider = { shape = 'box', size = [3, 3, 1] } }]
`;
/** Quick to start, as it needs no compute shader. */
const SMALL = "scene=stacks&bodies=10&backend=cpu&hide=shadows";

const isRed = ([red, green, blue]) => red > 1.5 * Math.max(green, blue);

/** Opens `CRATE` without the panel. Returns the page's point for each point of the crate's front plane. */
async function openCrate(page) {
  await reportWhen(page, () => true);
  await drop(page, { "crate.toml": CRATE });
  await reportWhen(page, (report) => report.positions.crate);
  await page.evaluate(() => document.querySelector("#panel[aria-pressed=true]")?.click());
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const at = (right, up) => ({
    x: x + width / 2 + (right * height) / 20,
    y: y + height / 2 - (up * height) / 20,
  });
  await until("the crate is drawn", async () => isRed((await screenshot(page, "crate"))(at(0, 0))));
  return at;
}

async function assertAsNative(page, scene, bodies, steps) {
  const report = await reportWhen(page, (report) => report.steps === steps);
  const native = nativePositions(`${scene} --bodies ${bodies} --steps ${steps}`);
  assert.ok(native.size >= 0.9 * bodies);
  const errors = [...native].map(([name, position]) => distance(report.positions[name], position));
  assert.ok(Math.max(...errors) < 1e-3, `a body is ${Math.max(...errors)} m from the native one`);
  return report;
}

test("the download is at most 4 MB compressed", () => {
  const files = readdirSync(join(ROOT, "target/web"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert.ok(bytes > 0 && bytes <= 4e6, `${bytes} B`);
});

describe("a scene ends within a millimetre of the native CPU backend's", () => {
  test("on WebGPU, which shows its progress in compiling", async (t) => {
    const page = await visit(t, "scene=crates&bodies=45&steps=40&backend=gpu", { device: TINY });
    await page.getByText(/Compiling shaders: \d+ of \d+/).waitFor();
    const report = await assertAsNative(page, "crates", 45, 40);
    assert.equal(report.backend, "gpu");
    await screenshot(page, "crates");
  });

  // A real GPU gets the tiled sort and scan. With the default limits, it cannot fuse islands.
  test("on an adapter that claims to be hardware, with WebGPU's default limits", async (t) => {
    const prepare = () => {
      const claim = (type, name, value) =>
        Object.defineProperty(type.prototype, name, { get: () => value });
      claim(GPUAdapterInfo, "isFallbackAdapter", false);
      claim(GPUSupportedLimits, "maxStorageBuffersPerShaderStage", 8);
      claim(GPUSupportedLimits, "maxComputeWorkgroupStorageSize", 16384);
      claim(GPUSupportedLimits, "maxStorageBufferBindingSize", 128 << 20);
      claim(GPUSupportedLimits, "maxBufferSize", 256 << 20);
    };
    const page = await visit(t, "scene=stacks&bodies=40&steps=10", { device: TINY, prepare });
    const report = await assertAsNative(page, "stacks", 40, 10);
    assert.equal(report.backend, "gpu");
  });

  test("on the CPU backend", async (t) => {
    const page = await visit(t, "scene=crates&bodies=45&steps=40&backend=cpu&hide=shadows");
    assert.equal((await assertAsNative(page, "crates", 45, 40)).backend, "cpu");
  });
});

test("the mouse drags a body, and keys switch views and throw", async (t) => {
  const page = await visit(t, "scene=stacks&bodies=10&backend=gpu&hide=shadows");
  const at = await openCrate(page);
  const [from, to] = [at(0, 0), at(5, -3)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  // The held point is half a metre from the centre, and the crate may turn about it.
  await reportWhen(page, ({ positions }) => distance(positions.crate, [5, -3, 0.5]) < 0.55);
  await page.mouse.up();
  const colorAt = await screenshot(page, "dragged");
  assert.deepEqual([isRed(colorAt(from)), isRed(colorAt(to))], [false, true]);

  await page.keyboard.press("2");
  await page.keyboard.press("w");
  await reportWhen(page, ({ color, show }) => color === "speed" && show.includes("wireframe"));
  await page.keyboard.press("t");
  await reportWhen(page, ({ positions }) => positions.crate[2] < -1);
});

test("on a phone, a finger drags, two zoom, and a tap throws", async (t) => {
  const page = await visit(t, SMALL, { device: PHONE });
  const at = await openCrate(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const input = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    input.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map((point, id) => ({ ...point, id })),
    });

  await touch("touchStart", at(0, 0));
  await touch("touchMove", at(0, 4));
  await reportWhen(page, ({ positions }) => distance(positions.crate, [0, 4, 0.5]) < 0.55);
  await touch("touchEnd");
  await screenshot(page, "phone");

  await page.getByRole("button", { name: "Throw" }).tap();
  await page.locator("#throws[aria-pressed=true]").waitFor();
  await page.touchscreen.tap(at(0, 4).x, at(0, 4).y);
  await reportWhen(page, ({ positions }) => positions.crate[2] < -1);

  // Fingers that end twice as far apart halve the camera's distance.
  await touch("touchStart", at(-2, -5), at(2, -5));
  await touch("touchMove", at(-4, -5), at(4, -5));
  await touch("touchEnd");
  await reportWhen(page, ({ camera }) => Math.abs(distance(camera.position, camera.target) - 5.25) < 0.1);

  await page.getByRole("button", { name: "Edit" }).tap();
  const fits = (canvas) => canvas.height === canvas.clientHeight;
  await until("the picture has made room", () => page.locator("canvas").evaluate(fits));
  await screenshot(page, "phone-editor");
});

test("a scene's mistake is shown as text, and the old scene goes on until it is mended", async (t) => {
  const page = await visit(t, SMALL);
  await reportWhen(page, () => true);
  await drop(page, { "mine.toml": CRATE.replace("drag", "'<b>darg</b>'") });
  const error = page.locator("#source-error");
  await error.waitFor();
  assert.match(await error.textContent(), /mine\.toml.*<b>darg<\/b>/s);
  await screenshot(page, "mistake");
  const { steps } = await reportWhen(page, ({ positions }) => !positions.crate);
  await reportWhen(page, (report) => report.steps > steps);

  await page.locator("#source").fill(CRATE.replace("drag = 5", "position = [1, 2, 3]"));
  await page.locator("#apply").click();
  const { positions } = await reportWhen(page, ({ positions }) => positions.crate);
  assert.deepEqual(positions.crate, [1, 2, 3]);
  assert.ok(await error.isHidden());
});

test("a scene finds a mesh that is dropped after it, and may be saved as UTF-16", async (t) => {
  const page = await visit(t, SMALL);
  await reportWhen(page, () => true);
  const scene = "[[body]]\r\nname = 'røck'\r\ncollider = { shape = 'convex', file = 'meshes/rock.obj' }";
  await drop(page, { "rock.toml": Buffer.from(`\ufeff${scene}`, "utf16le") });
  await page.locator("#source-error", { hasText: "rock.obj" }).waitFor();
  const obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  await drop(page, { "rock.obj": obj });
  await reportWhen(page, ({ positions }) => positions["røck"]?.[1] < -0.1);
});

test("an edit keeps the scene's options, and outlasts a reload and a second edit", async (t) => {
  const page = await visit(t, `${SMALL}&paused&set=body.ground.position=[0,-7,0]`);
  await reportWhen(page, () => true);
  await page.getByRole("button", { name: "Edit" }).click();
  const source = page.locator("#source");
  const original = await until("the text is shown", () => source.inputValue());
  const buoy = "[[body]]\nname = 'buoy'\nposition = [5, 6, 7]\ncollider = { shape = 'sphere', radius = 1 }";
  await source.fill(`${original}\n${buoy}`);
  await page.locator("#apply").click();
  await reportWhen(page, ({ positions }) => positions.buoy);

  await page.reload();
  const { positions } = await reportWhen(page, () => true);
  assert.deepEqual([positions.buoy, positions.ground], [[5, 6, 7], [0, -7, 0]]);

  await page.getByRole("button", { name: "Edit" }).click();
  await page.locator("#scene").selectOption("arch");
  await page.waitForURL(/scene=arch/);
  await page.locator("#scene").selectOption("stacks.toml");
  await until("the edit is back", async () => (await source.inputValue()).endsWith(buoy));
});

test("a snapshot is downloaded, and resumed when it is dropped", async (t) => {
  const page = await visit(t, `${SMALL}&steps=5`, { device: TINY });
  const before = await reportWhen(page, ({ steps }) => steps === 5);
  const saved = page.waitForEvent("download");
  await page.locator("canvas").press("F5");
  const snapshot = readFileSync(await (await saved).path());
  await page.keyboard.press("r");
  await reportWhen(page, ({ steps }) => steps === 0);
  await drop(page, { "stacks-5.snap": snapshot });
  const after = await reportWhen(page, ({ steps }) => steps === 5);
  assert.deepEqual(after.positions, before.positions);
});

test("the benchmark gives a report with the comparison, which can be copied", async (t) => {
  const page = await visit(t, `${SMALL}&paused`);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Benchmark" }).click();
  await page.locator("#extent").selectOption("Stacks and crates, 100 bodies");
  await page.locator("#start").click();
  await page.locator("#copy:enabled").click();
  await page.getByText("Copied.").waitFor();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  await screenshot(page, "benchmark");
  assert.match(report, /\| `?crates`? +\| +100 \|/);
  assert.match(report, /Chrome/);
  assert.match(report, /flotsam compare.*solve_contacts.*PASSED/s);
});

describe("the page says what happened and what to do", () => {
  const problem = async (page) => {
    await page.locator("#problem").waitFor();
    return page.locator("#problem").innerText();
  };

  test("with no WebGPU", async (t) => {
    const page = await visit(t, "", { device: PHONE, prepare: () => delete Navigator.prototype.gpu });
    assert.match(await problem(page), /no WebGPU.*Use a current/s);
    await screenshot(page, "no-webgpu");
  });

  test("with no adapter", async (t) => {
    const prepare = () => (navigator.gpu.requestAdapter = async () => null);
    assert.match(await problem(await visit(t, "", { prepare })), /no GPU.*hardware acceleration/s);
  });

  test("in a browser that cannot suspend WebAssembly", async (t) => {
    const page = await visit(t, "", { prepare: () => delete WebAssembly.Suspending });
    assert.match(await problem(page), /too old.*update/s);
  });

  test("when the device is lost", async (t) => {
    const prepare = () => {
      const request = GPUAdapter.prototype.requestDevice;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (globalThis.device = await request.call(this, descriptor));
      };
    };
    const page = await visit(t, "scene=stacks&bodies=10&backend=gpu", { prepare });
    await reportWhen(page, ({ steps }) => steps > 0);
    await page.evaluate(() => globalThis.device.destroy());
    assert.match(await problem(page), /GPU has stopped.*Reload/s);
    await screenshot(page, "lost");
  });

  test("for a scene that is too large, after which another can be chosen", async (t) => {
    const page = await visit(t, "scene=crates&bodies=3000000&backend=gpu");
    assert.match(await problem(page), /too large.*limit.*fewer bodies/s);
    await screenshot(page, "too-large");
    await page.locator("#scene").selectOption("arch");
    await page.locator("#problem").waitFor({ state: "hidden" });
    await reportWhen(page, () => true);
    assert.match(page.url(), /scene=arch/);
  });

  test("for a mistake in the address", async (t) => {
    assert.match(await problem(await visit(t, "scene=crate")), /cannot be opened.*crates/s);
    assert.match(await problem(await visit(t, "bodies=many")), /cannot be opened.*many/s);
    assert.match(await problem(await visit(t, "scene=mine.toml")), /mine\.toml.*Drop it/s);
  });
});

/** Serves the built page, and drives it in headless Chromium, whose WebGPU runs on SwiftShader. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = join(import.meta.dirname, "../..");
const SCREENSHOTS = join(ROOT, "target/web-tests");
/** Generous, as its only purpose is to keep a failing test from hanging. */
const TIMEOUT = 300_000;
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-unsafe-swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--disable-background-networking",
  "--disable-gpu-watchdog",
];

export const DESKTOP = { viewport: { width: 900, height: 520 } };
/** SwiftShader takes longer to draw a large picture than to step a small scene. */
export const TINY = { viewport: { width: 400, height: 320 } };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

let server, origin, browser;

before(async () => {
  mkdirSync(SCREENSHOTS, { recursive: true });
  server = spawn(join(ROOT, "scripts/serve-web"), ["0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(server.stdout, "data");
  origin = String(greeting).match(/http:\/\/127\.0\.0\.1:\d+/)[0];
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const env = { ...process.env, VK_DRIVER_FILES: undefined, DISPLAY: undefined };
  browser = await chromium.launch({ executablePath, args: FLAGS, env });
});

after(async () => {
  await browser?.close();
  server?.kill();
});

/**
 * Opens the page for one test. `prepare` runs in it before its own scripts. When the test ends, the
 * page must have asked no other site for anything, and have logged no error.
 */
export async function visit(t, query, { device = DESKTOP, prepare } = {}) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(TIMEOUT);
  const [page, faults] = [await context.newPage(), []];
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) {
    await page.addInitScript(prepare);
  }
  await page.goto(`${origin}/?${query}`);
  return page;
}

/** Asks until the answer is truthy, and returns it. */
export async function until(what, ask) {
  for (const end = Date.now() + TIMEOUT; Date.now() < end; await setTimeout(100)) {
    const answer = await ask();
    if (answer) {
      return answer;
    }
  }
  assert.fail(`gave up waiting until ${what}`);
}

/** Waits for a report of the viewer that meets the condition. A problem on the page ends the wait. */
export function reportWhen(page, condition) {
  return until(condition, async () => {
    const problem = page.locator("#problem");
    assert.ok(await problem.isHidden(), await problem.textContent());
    const report = await page.evaluate(() => globalThis.flotsam?.report());
    return report && condition(report) && report;
  });
}

/** Drops files on the page. `files` has each name's text or bytes. */
export async function drop(page, files) {
  const entries = Object.entries(files).map(([name, data]) => [name, [...Buffer.from(data)]]);
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    entries.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
    return transfer;
  }, entries);
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

/** Saves a screenshot to look at, and returns the colour at a point of the page. */
export async function screenshot(page, name) {
  const { width, data } = PNG.sync.read(
    await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) }),
  );
  return ({ x, y }) => {
    const start = 4 * (Math.round(y) * width + Math.round(x));
    return [...data.subarray(start, start + 3)];
  };
}

/** The positions after `flotsam run ARGUMENTS --backend cpu` on this machine, by the body's name. */
export function nativePositions(options) {
  const trace = join(SCREENSHOTS, "trace.csv");
  const words = ["run", ...options.split(" "), "--backend=cpu", "--trace", trace];
  execFileSync(join(ROOT, "target/debug/flotsam"), words, { stdio: "pipe" });
  const rows = readFileSync(trace, "utf8").trim().split("\n").slice(1);
  // A body's last row replaces its earlier ones.
  return new Map(rows.map((row) => row.split(",")).map((row) => [row[2], row.slice(3, 6).map(Number)]));
}

export function distance(a, b) {
  return Math.hypot(...a.map((value, axis) => value - b[axis]));
}

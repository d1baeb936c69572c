// The same program built for WebGL2, which is Bevy's default in a browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { serve } from "./browser.js";
import { TARGET, capture, distance, keep } from "./native.js";

// Out of 255. Bevy itself draws a little less here: it has only one cascade of shadows.
const CLOSE = 8;

const site = await serve(`${TARGET}/site-webgl2`, { hasWebGpu: false });
after(site.close);

// Each with the tier that is asked for, and whether something of it cannot be drawn.
const CASES = [
  ["water/dock", "classic", false],
  ["water/boat", "high", true],
  ["water/waterfall", "classic", false],
  ["wetmap/wall", "classic", false],
  ["wetmap/level", "high", true],
  ["harbour/harbour", "high", true],
];

for (const [name, tier, isReduced] of CASES) {
  test(`on WebGL2, ${name} runs, and draws Classic water and the stains of canvases`, async (t) => {
    const [example, scene] = name.split("/");
    const native = await capture({ example, scene, tier: "classic", ticks: 120 });
    const tab = await site.open(`play.html?${new URLSearchParams({ example, scene, tier, ticks: 120 })}`);
    t.after(() => tab.close());
    await tab.settle();
    const [picture, report] = [await tab.picture(), await tab.report()];
    keep(`${example}-${scene}-webgl2`, picture);
    t.diagnostic(`${name}: ${distance(picture, native.picture).toFixed(2)} from native`);

    assert.deepEqual(tab.errors, []);
    const ours = tab.warnings.filter((warning) => warning.includes("sluice"));
    assert.deepEqual(ours.map((warning) => warning.includes("`webgpu` feature")), isReduced ? [true] : []);
    if (name !== "wetmap/level") assert.ok(distance(picture, native.picture) < CLOSE);
    if (report.rapier_bodies === "0") assert.deepEqual(report, native.report);
  });
}

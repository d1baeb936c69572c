// The site, in a browser that has WebGPU.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { serve } from "./browser.js";
import { TARGET, capture, distance, keep } from "./native.js";

const SITE = `${TARGET}/site-webgpu`;
const TICKS = 120;

// Out of 255. Two tiers of one sea are further apart than this.
const CLOSE = 4;

// Each has no dynamic body, and so must agree to the bit.
const EXACT = { canvases: "wetmap/wall", circuits: "wiring/counter", sea: "water/storm", flow: "water/waterfall" };

const examples = JSON.parse(readFileSync(`${SITE}/scenes.json`));
const names = Object.entries(examples).flatMap(([example, { scenes }]) => Object.keys(scenes).map((scene) => `${example}/${scene}`));

const site = await serve(SITE, { hasWebGpu: true });
after(site.close);

async function open(t, path) {
  const tab = await site.open(path);
  t.after(() => tab.close());
  return tab;
}

test("the gallery has a picture and a link for every scene of the program", async (t) => {
  const gallery = await open(t, "index.html");
  await gallery.page.waitForSelector(".cards");
  const links = await gallery.page.$$eval(".cards a", (cards) => cards.map((card) => [...new URL(card.href).searchParams.values()].join("/")));
  await gallery.page.$$eval("img", (images) => Promise.all(images.map((image) => Object.assign(image, { loading: "eager" }).decode())));
  assert.deepEqual(gallery.errors, []);

  const wrong = await open(t, "play.html?example=water&scene=desert");
  await assert.rejects(wrong.settle(), /unknown scene `desert`/);
  assert.deepEqual(links, await wrong.page.evaluate(() => page.scenes()));
});

test("without WebGPU the page says so, and downloads no program", async (t) => {
  const old = await serve(SITE, { hasWebGpu: false });
  t.after(old.close);
  const tab = await old.open("play.html");
  await assert.rejects(tab.settle(), /no WebGPU/);
  assert.match(await tab.page.innerText("#cover"), /no WebGPU/);
  const fetched = await tab.page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  assert.ok(!fetched.some((address) => address.endsWith("gallery.bin")));
});

test("keys walk to the lock's lever and work it, and a save to a path gives an error", async (t) => {
  const tab = await open(t, "play.html?tier=classic");
  await tab.settle();
  assert.equal(await tab.page.isVisible("#cover"), false);
  const until = async (isSo) => {
    for (let frame = 0; frame < 200; frame++) if (isSo(await tab.report())) return;
    assert.fail(`never ${isSo}: ${JSON.stringify(await tab.report())}`);
  };
  assert.match((await tab.report()).banner, /Pull the red lever/);
  await tab.page.keyboard.down("w");
  await until((report) => report.player_from_lever < 1.7);
  await tab.page.keyboard.up("w");
  await tab.press("e");
  await until((report) => /the lock fills/.test(report.banner));
  await until((report) => report.lock_level > 0.2);
  await tab.press("F5");
  assert.match((await tab.report()).banner, /a browser cannot write to a path/);
  assert.deepEqual(tab.errors, []);
});

for (const name of names) {
  test(`${name} draws on every tier, as it does natively`, async (t) => {
    const [example, scene] = name.split("/");
    const wanted = { example, scene, tier: "high", ticks: TICKS };
    const native = await capture(wanted);
    const tab = await open(t, `play.html?${new URLSearchParams(wanted)}`);
    await tab.settle();
    const [picture, report] = [await tab.picture(), await tab.report()];
    keep(`${example}-${scene}-high`, picture);

    const others = [];
    for (const [key, tier] of [["2", "enhanced"], ["1", "classic"]]) {
      await tab.page.keyboard.press(key);
      await tab.settle();
      others.push(await tab.picture());
      keep(`${example}-${scene}-${tier}`, others.at(-1));
    }
    const isExact = report.digest === native.report.digest && report.surface === native.report.surface;
    t.diagnostic(`${name}: ${distance(picture, native.picture).toFixed(2)} from native, ${report.rapier_bodies} bodies, ${isExact ? "same" : "other"} digest`);

    assert.deepEqual(tab.errors, []);
    assert.deepEqual(tab.warnings.filter((warning) => warning.includes("sluice")), []);
    assert.ok(distance(picture, native.picture) < CLOSE);
    if (Object.values(EXACT).includes(name)) assert.equal(report.rapier_bodies, "0");
    if (report.rapier_bodies === "0") assert.deepEqual(report, native.report);
    if (name === "water/dock") {
      for (const [index, tier] of ["enhanced", "classic"].entries()) {
        assert.ok(distance(others[index], (await capture({ ...wanted, tier })).picture) < CLOSE, tier);
      }
      assert.ok(distance(others[1], picture) > CLOSE, "the keys change the tier");
    }
  });
}

// Captures a scene natively, and measures how far a browser's picture is from it.

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { PNG } from "pngjs";

import { SIZE, parseReport } from "./browser.js";

export const TARGET = process.env.CARGO_TARGET_DIR;

// Both sides' pictures are kept here, to be looked at after a failure.
const PICTURES = join(TARGET, "web-check");
mkdirSync(PICTURES, { recursive: true });

const BLOCK = 10;

export async function capture({ example, scene, tier, ticks }) {
  const file = join(PICTURES, `${example}-${scene}-${tier}-native.png`);
  const flags = { scene, tier, ticks, capture: file, size: `${SIZE.width}x${SIZE.height}` };
  const { stdout } = await promisify(execFile)(join(TARGET, "debug", "examples", example), [
    ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    "--report",
  ]);
  return { picture: PNG.sync.read(readFileSync(file)), report: parseReport(stdout) };
}

export function keep(name, picture) {
  writeFileSync(join(PICTURES, `${name}.png`), PNG.sync.write(picture));
}

// The mean red, green and blue of each block. Two rasterisers differ in single pixels, and should not in these.
function blocks({ width, height, data }) {
  const sums = new Float64Array((3 * width * height) / BLOCK ** 2);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const block = Math.floor(pixel / width / BLOCK) * (width / BLOCK) + Math.floor((pixel % width) / BLOCK);
    for (const channel of [0, 1, 2]) sums[3 * block + channel] += data[4 * pixel + channel] / BLOCK ** 2;
  }
  return sums;
}

// The root mean square of the blocks' differences, out of 255.
export function distance(one, other) {
  const [ours, theirs] = [one, other].map(blocks);
  return Math.sqrt(ours.reduce((sum, value, index) => sum + (value - theirs[index]) ** 2, 0) / ours.length);
}

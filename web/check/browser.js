// Serves a site on loopback, and opens its pages in headless Chromium.

import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

// A software renderer on two cores is slow.
const PATIENCE_MS = 600_000;

const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"];

export const SIZE = { width: 320, height: 180 };

export async function serve(folder, { hasWebGpu }) {
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [...SOFTWARE_WEBGL, ...(hasWebGpu ? SOFTWARE_WEBGPU : [])],
  });
  return {
    open: (path, size = SIZE) => Tab.open(browser, `http://127.0.0.1:${server.address().port}/${path}`, size),
    async close() {
      await browser.close();
      server.close();
    },
  };
}

class Tab {
  errors = [];
  warnings = [];

  static async open(browser, address, viewport) {
    const tab = new Tab();
    tab.page = await browser.newPage({ viewport });
    tab.page.setDefaultTimeout(PATIENCE_MS);
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.on("console", (message) => {
      // Bevy logs all at one level, and names the real one in the text. Chromium logs a bad shader as a warning.
      const text = message.text();
      if (text.includes("%cWARN")) tab.warnings.push(text);
      else if (["error", "warning"].includes(message.type()) || text.includes("%cERROR")) tab.errors.push(text);
    });
    await tab.page.goto(address);
    // The scene then has the whole window, and so the size of a native capture.
    await tab.page.addStyleTag({ content: ".player header { position: absolute; visibility: hidden }" });
    return tab;
  }

  // Waits until some further frames have been drawn with nothing left to compile.
  async settle(frames = 4) {
    await this.page.waitForFunction(() => globalThis.page);
    await this.page.evaluate(() => void (page.settledFrames = 0));
    await this.page.waitForFunction((frames) => page.failure || page.settledFrames >= frames, frames, { polling: 100 });
    const failure = await this.page.evaluate(() => page.failure);
    if (failure) throw new Error([failure, ...this.errors].join("\n"));
  }

  // A frame must see the key down.
  async press(key) {
    await this.page.keyboard.down(key);
    await this.report();
    await this.page.keyboard.up(key);
    await this.report();
  }

  async report() {
    return parseReport(await this.page.evaluate(() => page.askForReport()));
  }

  async picture() {
    return PNG.sync.read(await this.page.screenshot());
  }

  close() {
    return this.page.close();
  }
}

export function parseReport(lines) {
  return Object.fromEntries(lines.trim().split("\n").map((line) => line.split("=")));
}

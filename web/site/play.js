// Downloads the program, and plays the scene that the address names: play.html?example=water&scene=gale&tier=high

import { backend, bytes } from "./build.js";
import init, { play, scenes } from "./gallery_program.js";

const NO_WEBGPU = `This browser has no WebGPU, which these scenes are drawn with.

Try a current Chrome, Edge, Safari or Firefox, with graphics acceleration on. On Linux, WebGPU may need to be turned on in the browser's flags.`;
const NOT_SECURE = "A browser offers WebGPU only to a page that comes over HTTPS or from localhost.";

// Shaders ask for further shaders, so one frame with nothing to compile is not yet the end.
const SETTLED_FRAMES = 3;

const element = (id) => document.getElementById(id);

function show(status, share) {
  element("status").textContent = status;
  if (share === undefined) element("bar").removeAttribute("value");
  else element("bar").value = share;
}

// The program calls the first four, as `src/page.rs` declares. The rest is for whoever drives the page.
const page = (globalThis.page = {
  frame(stage) {
    page.settledFrames = stage === "drawn" ? page.settledFrames + 1 : 0;
    if (page.failure || element("cover").hidden) return;
    show(stage === "loading" ? "Loading the scene" : "Compiling shaders");
    if (page.settledFrames >= SETTLED_FRAMES) {
      element("cover").hidden = true;
      element("scene").focus();
    }
  },
  fail(cause) {
    page.failure ??= String(cause);
    show(page.failure);
    [element("cover").hidden, element("bar").hidden] = [false, true];
  },
  wantsReport: () => page.askers.length > 0,
  report: (lines) => page.askers.splice(0).forEach((answer) => answer(lines)),

  settledFrames: 0,
  askers: [],
  askForReport: () => new Promise((answer) => page.askers.push(answer)),
  scenes,
});

// The file is xz under a plain name, so that it is small on any host and no host unpacks it first.
async function download() {
  const response = await fetch("gallery.bin");
  if (!response.ok) throw new Error(`The program could not be downloaded: HTTP ${response.status}`);
  let received = 0;
  const megabytes = (count) => (count / 1e6).toFixed(1);
  const counter = new TransformStream({
    transform(chunk, onward) {
      received += chunk.length;
      show(`Downloading ${megabytes(received)} of ${megabytes(bytes)} MB`, received / bytes);
      onward.enqueue(chunk);
    },
    flush: () => show("Building the scene"),
  });
  const wasm = new globalThis["xz-decompress"].XzReadableStream(response.body.pipeThrough(counter));
  return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
}

async function start() {
  const { example = "harbour", scene, tier, ticks } = Object.fromEntries(new URLSearchParams(location.search));
  const about = (await (await fetch("scenes.json")).json())[example];
  element("keys").textContent = about?.scenes[scene]?.keys ?? about?.keys ?? "";
  document.title += `: ${scene ?? example}`;
  if (backend === "webgpu" && !(await navigator.gpu?.requestAdapter())) {
    return page.fail(isSecureContext ? NO_WEBGPU : NOT_SECURE);
  }
  await init({ module_or_path: await download() });
  // With `ticks`, the scene plays by its script for so long and then stands still, as for a capture.
  const flags = Object.entries({ scene, tier, ticks, capture: ticks && "page" }).filter(([, value]) => value);
  play([example, ...flags.map(([name, value]) => `--${name}=${value}`)]);
}

element("scene").addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("error", (event) => page.fail(`The scene has stopped: ${event.message}`));
start().catch(page.fail);

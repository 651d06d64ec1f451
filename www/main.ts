import { XzReadableStream } from "xz-decompress";
import { App } from "./app";
import { acceptDropsAndPastes } from "./files";
import { listenForKeys } from "./keys";
import { keepDrawn } from "./painter";
import init from "./pkg/tdlab";
import wasmAddress from "./pkg/tdlab.wasm.xz?url";
import { Session } from "./session";
import { announceWaits, LOADING, WaitNotice } from "./waiting";

const root = document.getElementById("app") ?? document.body;
const notice = new WaitNotice();

class OldBrowser extends Error {}

/** Looks for the newest features that the page needs, as in scripts/browsers.mjs. Compiling finds out about SIMD. */
function isRecentBrowser(): boolean {
  return typeof WebAssembly !== "undefined" && "with" in Array.prototype && CSS.supports("selector(:has(a))");
}

async function start(): Promise<Session> {
  if (!isRecentBrowser()) throw new OldBrowser("TD Lab needs a more recent browser.");
  notice.set(LOADING);
  const { body, ok, status } = await fetch(wasmAddress);
  if (!body || !ok) throw new Error(`its code did not load: status ${status}`);
  const module = await WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
  const session = new Session(module);
  await init({ module_or_path: module });
  const app = new App(session);

  keepDrawn(app, root);
  announceWaits(app, notice);
  listenForKeys(app);
  acceptDropsAndPastes(session);
  session.openAddress();
  return session;
}

function explain(reason: unknown): void {
  notice.set(undefined);
  document.body.dataset.status = "error";
  if (reason instanceof OldBrowser || reason instanceof WebAssembly.CompileError) {
    document.getElementById("unsupported")?.removeAttribute("hidden");
    return;
  }
  const message = Object.assign(document.createElement("p"), { className: "fatal", role: "alert" });
  message.textContent = `TD Lab could not start (${String(reason)}). Reloading keeps your experiment, which is in the address.`;
  root.replaceChildren(message);
}

const started = start();
started.catch(explain);
// index.html also takes this as the sign that the script ran.
Object.assign(window, {
  tdlab: {
    run: async (experiment: unknown, options?: { workers?: number }) => (await started).run(experiment, options),
  },
});

// Loads the WebAssembly and starts the page, or says why it cannot go on.
import { App } from "./app";
import { describeCrash, Panic } from "./failures";
import { acceptDropsAndPastes } from "./files";
import { listenForKeys } from "./keys";
import { keepDrawn } from "./painter";
import init, { onPanic } from "./pkg/tdlab";
import wasmAddress from "./pkg/tdlab_bg.wasm?url";
import { Session } from "./session";
import { announceWaits, LOADING, WaitNotice } from "./waiting";

const root = document.createElement("div");
root.id = "app";
document.body.append(root);
const notice = new WaitNotice();

class OldBrowser extends Error {}

/** Looks for the newest features that the page needs, as in scripts/browsers.mjs. Compiling finds out about SIMD. */
function isRecentBrowser(): boolean {
  return typeof WebAssembly !== "undefined" && "with" in Array.prototype && CSS.supports("selector(:has(a))");
}

/** Compiles the code while it arrives. */
async function compile(): Promise<WebAssembly.Module> {
  const { body, ok, status } = await fetch(wasmAddress);
  if (!ok) throw new Error(`its code did not load: status ${status}`);
  // Browsers stream only a response of this type, which not every host gives to a .wasm file.
  return WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
}

async function start(): Promise<Session> {
  if (!isRecentBrowser()) throw new OldBrowser("TD Lab needs a more recent browser.");
  notice.set(LOADING);
  const module = await compile();
  // The session comes first, so that its workers start while this thread instantiates the code.
  const session = new Session(module);
  await init({ module_or_path: module });
  haltOnCrash(session);

  const app = new App(session);
  keepDrawn(app, root);
  announceWaits(app, notice);
  listenForKeys(app);
  acceptDropsAndPastes(session);
  session.openAddress();
  return session;
}

/** A worker that crashes is replaced. This thread's Rust cannot be, so after a crash here only a reload helps. */
function haltOnCrash(session: Session): void {
  const halt = (reason: unknown): void => {
    session.halt();
    showFatal(`TD Lab ${describeCrash(reason)}.`);
  };
  const haltIfTrap = (reason: unknown): void => {
    if (reason instanceof WebAssembly.RuntimeError) halt(reason);
  };
  onPanic((description) => halt(new Panic(description)));
  addEventListener("error", (event) => haltIfTrap(event.error));
  addEventListener("unhandledrejection", (event) => haltIfTrap(event.reason));
}

function showError(): void {
  notice.set(undefined);
  document.body.dataset.status = "error";
  document.body.removeAttribute("data-analysing");
}

/** Puts a message in place of the page. The first one stays, since later errors only follow from it. */
function showFatal(sentence: string): void {
  showError();
  if (!root.isConnected) return;
  const message = document.createElement("p");
  message.className = "fatal";
  message.role = "alert";
  message.textContent = `${sentence} Reloading keeps your experiment, which is in the address.`;
  root.replaceWith(message);
}

function explainFailedStart(reason: unknown): void {
  if (reason instanceof OldBrowser || reason instanceof WebAssembly.CompileError) {
    showError();
    document.getElementById("unsupported")?.removeAttribute("hidden");
  } else {
    showFatal(`TD Lab could not start (${String(reason)}).`);
  }
}

const started = start();
started.catch(explainFailedStart);
// index.html also takes this as the sign that the script ran.
Object.assign(window, {
  tdlab: {
    run: async (experiment: unknown, options?: { workers?: number }) => (await started).run(experiment, options),
  },
});

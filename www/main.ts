import { XzReadableStream } from "xz-decompress";
import { App } from "./app";
import { acceptDropsAndPastes } from "./files";
import { listenForKeys } from "./keys";
import { keepDrawn } from "./painter";
import init from "./pkg/tdlab";
import wasmAddress from "./pkg/tdlab.wasm.xz?url";
import { Session } from "./session";

const root = document.getElementById("app") ?? document.body;

async function start(): Promise<Session> {
  const { body, ok, status } = await fetch(wasmAddress);
  if (!body || !ok) throw new Error(`its code did not load: status ${status}`);
  const module = await WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
  const session = new Session(module);
  await init({ module_or_path: module });
  const app = new App(session);

  keepDrawn(app, root);
  listenForKeys(app);
  acceptDropsAndPastes(session);
  session.openAddress();
  return session;
}

function explain(reason: unknown): void {
  const unsupported = typeof WebAssembly === "undefined" || reason instanceof WebAssembly.CompileError;
  const message = Object.assign(document.createElement("p"), { className: "fatal", role: "alert" });
  message.textContent = unsupported
    ? "TD Lab needs WebAssembly with SIMD, as in Chrome 91, Firefox 89, Safari 16.4 or later. This link will open in any of those."
    : `TD Lab could not start (${String(reason)}). Reloading keeps your experiment, which is in the address.`;
  root.replaceChildren(message);
  document.body.dataset.status = "error";
}

const started = start();
started.catch(explain);
Object.assign(window, {
  tdlab: {
    run: async (experiment: unknown, options?: { workers?: number }) => (await started).run(experiment, options),
  },
});

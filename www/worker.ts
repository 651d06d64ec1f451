// Every worker runs this: a Rust `WorkerState`, reached through Comlink.
import { expose, transfer } from "comlink";
import type { PanicMessage } from "./failures";
import { initSync, onPanic, WorkerState } from "./pkg/tdlab";

/** Batches of results add up to tens of megabytes, so they are handed on rather than copied. */
class TransferringState extends WorkerState {
  override advance(milliseconds: number): Uint8Array | undefined {
    const batch = super.advance(milliseconds);
    return batch && transfer(batch, [batch.buffer]);
  }
}

/** The first message is the compiled code. Comlink takes all the later ones. */
function start({ data: module }: MessageEvent<WebAssembly.Module>): void {
  initSync({ module });
  // This reaches the page before Comlink's news of the trap that follows.
  onPanic((panic) => postMessage({ panic } satisfies PanicMessage));
  expose(new TransferringState());
}

addEventListener("message", start, { once: true });

// Every worker runs this: a Rust `WorkerState`, reached through Comlink.
import { expose, transfer } from "comlink";
import { initSync, WorkerState } from "./pkg/tdlab";

/** Harvests add up to tens of megabytes, so they are handed on rather than copied. */
class TransferringState extends WorkerState {
  override advance(milliseconds: number): Uint8Array | undefined {
    const batch = super.advance(milliseconds);
    return batch && transfer(batch, [batch.buffer]);
  }
}

addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    initSync({ module });
    expose(new TransferringState());
  },
  { once: true },
);

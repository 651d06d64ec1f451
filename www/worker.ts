// Every worker runs this: a Rust `Lab`, reached through Comlink.
import { expose, transfer } from "comlink";
import { initSync, Lab } from "./pkg/tdlab";

/** Harvests add up to tens of megabytes, so they are handed on rather than copied. */
class HandingLab extends Lab {
  override advance(milliseconds: number): Uint8Array | undefined {
    const harvest = super.advance(milliseconds);
    return harvest && transfer(harvest, [harvest.buffer]);
  }
}

addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    initSync({ module });
    expose(new HandingLab());
  },
  { once: true },
);

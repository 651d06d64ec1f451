// Every worker runs this: a Rust `Lab`, reached through Comlink.
import { expose } from "comlink";
import { initSync, Lab } from "./pkg/tdlab";

addEventListener(
  "message",
  ({ data: module }: MessageEvent<WebAssembly.Module>) => {
    initSync({ module });
    expose(new Lab());
  },
  { once: true },
);

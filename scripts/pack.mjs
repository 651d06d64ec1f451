// Makes the compiled WebAssembly small. A panic traps, and no browser prints its message, so all that serves only the
// message can go.

const PANICS = /^(core|alloc)\b.*::(panicking::|\w+_fail(ed)?$|handle_(alloc_)?error|capacity_overflow)/;

/** Blanks each panic's file, line and column. The files would also name the builder's own folders. */
function blankLocations(bytes, { offset, data }) {
  const memory = bytes.subarray(bytes.indexOf(Buffer.from(data))).subarray(0, data.byteLength);
  const blanks = [];
  for (let at = 0; at + 16 <= memory.length; at += 4) {
    const [start, length] = [memory.readUInt32LE(at) - offset, memory.readUInt32LE(at + 4)];
    if (start >= 0 && length < 1000 && memory.toString("latin1", start, start + length + 1).endsWith(".rs\0")) {
      blanks.push([at, at + 16], [start, start + length]);
    }
  }
  for (const [from, to] of blanks) memory.fill(0, from, to);
}

async function shrunk(bytes) {
  const { default: binaryen } = await import("binaryen");
  const compiled = binaryen.readBinary(bytes);
  blankLocations(bytes, compiled.getDataSegmentInfo(compiled.getDataSegment(".rodata")));
  const module = binaryen.readBinary(bytes);
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const code = module.getFunctionByIndex(index);
    if (PANICS.test(binaryen.Function.getName(code))) binaryen.Function.setBody(code, module.unreachable());
  }
  // Inlining more would make the packed file larger.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  // The lowest addresses are the far end of Rust's stack.
  binaryen.setLowMemoryUnused(true);
  // The first round inlines the traps, and the second clears what led up to them.
  module.optimize();
  module.optimize();
  // Similar functions side by side compress better.
  module.runPasses(["reorder-functions-by-name", "strip-debug", "strip-producers"]);
  return module.emitBinary();
}

/** Static hosts offer gzip at best, and xz is a quarter smaller. */
export async function packed(bytes) {
  const { default: SevenZip } = await import("7z-wasm");
  const packer = await SevenZip({ print: () => {} });
  packer.FS.writeFile("code", await shrunk(bytes));
  // WebAssembly is not aligned to words, which is what pb=0 says.
  packer.callMain(["a", "-txz", "-mx=9", "-mmt=off", "-m0=LZMA2:d=4m:pb=0:lc=4:fb=273", "code.xz", "code"]);
  return packer.FS.readFile("code.xz");
}

// Builds the site into dist/, and serves it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installPackages, root, run, targetFolder, WASM_TARGET, wasmBindgen, wasmEnvironment } from "./tools.mjs";

export async function buildWasm() {
  run("cargo", ["build", "--locked", "--profile", "web", "--lib", "--target", WASM_TARGET], wasmEnvironment());
  const compiled = join(targetFolder(), WASM_TARGET, "web/tdlab.wasm");
  run(wasmBindgen(), [compiled, "--target", "web", "--omit-default-module-path", "--out-dir", "www/pkg"]);
  writeFileSync(
    join(root, "www/pkg/tdlab.wasm.xz"),
    await xz(await shrunk(readFileSync(join(root, "www/pkg/tdlab_bg.wasm")))),
  );
}

/** Where Rust builds a panic's message. In a browser nothing prints it, and the code traps either way. */
const PANICS = /^(core|alloc)\b.*::(panicking::|\w+_fail(ed)?$|handle_(alloc_)?error|capacity_overflow)/;

async function shrunk(bytes) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(bytes);
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const code = module.getFunctionByIndex(index);
    if (PANICS.test(binaryen.Function.getName(code))) binaryen.Function.setBody(code, module.unreachable());
  }
  // Inlining makes the packed file larger, and similar functions side by side make it smaller.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  // The lowest addresses are the far end of Rust's stack.
  binaryen.setLowMemoryUnused(true);
  // The first round inlines the traps, and the second clears what led up to them.
  module.optimize();
  module.optimize();
  module.runPasses(["reorder-functions-by-name", "strip-debug", "strip-producers"]);
  return module.emitBinary();
}

/** Static hosts offer gzip at best, and xz is a quarter smaller. */
async function xz(bytes) {
  const { default: SevenZip } = await import("7z-wasm");
  const packer = await SevenZip({ print: () => {} });
  packer.FS.writeFile("code", bytes);
  // WebAssembly is not aligned to words, which is what pb=0 says.
  packer.callMain(["a", "-txz", "-mx=9", "-mmt=off", "-m0=LZMA2:d=4m:pb=0:lc=4:fb=273", "code.xz", "code"]);
  return packer.FS.readFile("code.xz");
}

export async function buildPage() {
  const { build } = await import("vite");
  const settings = (assetsInlineLimit, write) => ({
    root,
    base: "./",
    configFile: false,
    logLevel: "warn",
    // Links made in the copy on disk point here.
    define: { "import.meta.env.VITE_SITE": JSON.stringify(process.env.TDLAB_SITE ?? "") },
    build: { assetsInlineLimit, write, modulePreload: false, chunkSizeWarningLimit: 5000 },
  });
  await build(settings(0, true));

  // A page opened from disk may import and fetch nothing, so this copy has everything inside.
  const { output: parts } = await build(settings(Number.MAX_SAFE_INTEGER, false));
  const part = (ending) => parts.find(({ fileName }) => fileName.endsWith(ending));
  const script = part(".js").code.replaceAll("</script", "<\\/script").replaceAll("<!--", "\\x3C!--");
  const page = part(".html")
    .source.replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${part(".css").source}</style>`)
    .replace(/<script type="module"[^>]*><\/script>/, () => `<script type="module">${script}</script>`);
  writeFileSync(join(root, "dist/tdlab.html"), page);
}

export async function buildSite() {
  installPackages();
  await buildWasm();
  await buildPage();
}

/** Serves dist/ on loopback. Gives its address and a way to stop. */
export async function serve(port) {
  const { preview } = await import("vite");
  const server = await preview({ root, configFile: false, logLevel: "warn", preview: { host: "127.0.0.1", port } });
  return { address: server.resolvedUrls.local[0], close: () => server.close() };
}

// Builds the site into dist/, and serves it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSERS_IN_WORDS, BUILD_TARGET } from "./browsers.mjs";
import { packed } from "./pack.mjs";
import { installPackages, root, run, targetFolder, WASM_TARGET, wasmBindgen, wasmEnvironment } from "./tools.mjs";

export async function buildWasm() {
  run("cargo", ["build", "--locked", "--profile", "web", "--lib", "--target", WASM_TARGET], wasmEnvironment());
  const compiled = join(targetFolder(), WASM_TARGET, "web/tdlab.wasm");
  run(wasmBindgen(), [compiled, "--target", "web", "--omit-default-module-path", "--out-dir", "www/pkg"]);
  writeFileSync(join(root, "www/pkg/tdlab.wasm.xz"), await packed(readFileSync(join(root, "www/pkg/tdlab_bg.wasm"))));
}

export async function buildPage() {
  const { build } = await import("vite");
  const settings = (assetsInlineLimit, write) => ({
    root,
    base: "./",
    configFile: false,
    logLevel: "warn",
    define: {
      // Links made in the copy on disk point here.
      "import.meta.env.VITE_SITE": JSON.stringify(process.env.TDLAB_SITE ?? ""),
      "import.meta.env.VITE_BROWSERS": JSON.stringify(BROWSERS_IN_WORDS),
    },
    build: {
      target: BUILD_TARGET,
      cssTarget: BUILD_TARGET,
      assetsInlineLimit,
      write,
      modulePreload: false,
      chunkSizeWarningLimit: 5000,
    },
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

// Builds the site into dist/, and serves it.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSERS_IN_WORDS, BUILD_TARGET } from "./browsers.mjs";
import { installPackages, root } from "./tools.mjs";
import { buildWasm } from "./wasm.mjs";

/** The single file's script holds the whole .wasm, and Vite would warn of its size. */
const LARGEST_SCRIPT_KB = 10_000;

/** Runs Vite, with `options` added to its `build` settings. It is imported late, since it may only just be installed. */
async function bundle(options) {
  const { build } = await import("vite");
  return build({
    root,
    base: "./",
    configFile: false,
    logLevel: "warn",
    define: {
      // Links made in the copy on disk point here.
      "import.meta.env.VITE_SITE": JSON.stringify(process.env.TDLAB_SITE ?? ""),
      "import.meta.env.VITE_BROWSERS": JSON.stringify(BROWSERS_IN_WORDS),
    },
    build: { target: BUILD_TARGET, cssTarget: BUILD_TARGET, modulePreload: false, ...options },
  });
}

/** Escapes what would end an inline script early. */
function escapeScript(code) {
  return code.replaceAll("</script", "<\\/script").replaceAll("<!--", "\\x3C!--");
}

/** A page opened from disk may import and fetch nothing, so this copy has everything inside. */
async function buildSingleFile() {
  const { output: files } = await bundle({
    assetsInlineLimit: Number.MAX_SAFE_INTEGER,
    chunkSizeWarningLimit: LARGEST_SCRIPT_KB,
    write: false,
  });
  const file = (ending) => files.find(({ fileName }) => fileName.endsWith(ending));
  const style = `<style>${file(".css").source}</style>`;
  const script = `<script type="module">${escapeScript(file(".js").code)}</script>`;
  // The replacements are functions because `$` has a meaning in a replacement string.
  const page = file(".html")
    .source.replace(/<link rel="stylesheet"[^>]*>/, () => style)
    .replace(/<script type="module"[^>]*><\/script>/, () => script);
  writeFileSync(join(root, "dist/tdlab.html"), page);
}

/** Bundles the shell with the .wasm that is already in www/pkg. */
export async function buildPage() {
  await bundle({ assetsInlineLimit: 0 });
  copyFileSync(join(root, "www/fonts/OFL.txt"), join(root, "dist/font-licence.txt"));
  await buildSingleFile();
}

export async function buildSite() {
  installPackages();
  buildWasm();
  await buildPage();
}

/** Serves dist/ on loopback. Gives its address and a way to stop. */
export async function serve(port) {
  const { preview } = await import("vite");
  const server = await preview({ root, configFile: false, logLevel: "warn", preview: { host: "127.0.0.1", port } });
  return { address: server.resolvedUrls.local[0], close: () => server.close() };
}

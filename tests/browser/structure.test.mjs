// The shell's imports and the built files. These need no browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, posix, sep } from "node:path";
import { test } from "node:test";
import typescript from "typescript";
import { root } from "../../scripts/tools.mjs";

/** Maps each of the shell's files to those that it imports, counting imports of types. */
function readImports() {
  const files = readdirSync(join(root, "www"), { recursive: true })
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => file.endsWith(".ts") && !file.startsWith("pkg/"));
  const importsOf = (file) => {
    const { importedFiles } = typescript.preProcessFile(readFileSync(join(root, "www", file), "utf8"));
    return importedFiles
      .filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => posix.join(posix.dirname(file), fileName.replace(/\?.*/, "")))
      .flatMap((path) => [path, `${path}.ts`, `${path}/index.ts`])
      .filter((path) => files.includes(path));
  };
  return new Map(files.map((file) => [file, importsOf(file)]));
}

/** Gives the files around one circle of imports, if there is any. */
function findCircle(imports) {
  const cleared = new Set();
  const search = (file, trail) => {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    for (const imported of imports.get(file)) {
      const circle = search(imported, [...trail, file]);
      if (circle) return circle;
    }
    cleared.add(file);
    return undefined;
  };
  return [...imports.keys()].map((file) => search(file, [])).find(Boolean);
}

test("the shell's imports form no circle", () => {
  assert.equal(findCircle(readImports())?.join(" → "), undefined);
});

test("a circle would be found", () => {
  const imports = readImports();
  imports.get("analysis-worker.ts").push("session.ts");
  assert.ok(findCircle(imports).includes("session.ts"));
});

test("only the painter imports the views", () => {
  const isView = (file) => file.startsWith("views/");
  const importers = [...readImports()].filter(([file, imported]) => !isView(file) && imported.some(isView));
  assert.deepEqual(
    importers.map(([file]) => file),
    ["painter.ts"],
  );
});

test("the .wasm names its own source files, and none of the builder's folders", () => {
  const name = readdirSync(join(root, "dist/assets")).find((file) => file.endsWith(".wasm"));
  const code = readFileSync(join(root, "dist/assets", name));
  assert.ok(code.includes(join("src", "web", "mod.rs")));
  for (const folder of [root, join(homedir(), ".cargo"), join(homedir(), ".rustup")]) {
    assert.ok(!code.includes(folder), folder);
  }
});

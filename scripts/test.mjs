// npm test: builds the site, then runs the linters, the Rust tests and the browser tests.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildSite } from "./site.mjs";
import { root, run, runPackage, WASM_TARGET, wasmEnvironment } from "./tools.mjs";

await buildSite();

run("cargo", ["fmt", "--check"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run("cargo", ["clippy", "--locked", "--lib", "--target", WASM_TARGET, "--", "-D", "warnings"], wasmEnvironment());
runPackage("prettier/bin/prettier.cjs", ["--check", "--log-level", "warn", "."]);
runPackage("eslint/bin/eslint.js", ["--max-warnings", "0", "."]);
runPackage("typescript/bin/tsc", []);

run("cargo", ["test", "--locked"]);
const browserTests = readdirSync(join(root, "tests/browser")).filter((name) => name.endsWith(".test.mjs"));
run(process.execPath, [
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  ...browserTests.map((name) => `tests/browser/${name}`),
]);

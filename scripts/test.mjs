// npm test: builds the site, then runs the linters, the Rust tests and the browser tests.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildSite } from "./site.mjs";
import { root, run, runPackage, WASM_TARGET, wasmEnvironment } from "./tools.mjs";

await buildSite();

run("cargo", ["fmt", "--check"]);
const clippy = (...options) => ["clippy", "--locked", ...options, "--", "-D", "warnings"];
run("cargo", clippy("--all-targets"));
run("cargo", clippy("--lib", "--no-default-features"));
run("cargo", clippy("--lib", "--no-default-features", "--target", WASM_TARGET), wasmEnvironment());
run("cargo", ["doc", "--locked", "--no-deps"], { ...process.env, RUSTDOCFLAGS: "-D warnings" });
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

// Finds the tools that building and testing need, and installs those that are missing.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout. */
export const root = fileURLToPath(new URL("..", import.meta.url));
/** Outside the checkout, so that a fresh clone does not build its tools again. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tdlab");
export const WASM_TARGET = "wasm32-unknown-unknown";
/** Cargo adds this variable's flags to those in .cargo/config.toml. */
const WASM_FLAGS_VARIABLE = "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS";
const CONDA_RUST_VERSION = "1.96.0";
const RUSTUP_TIMEOUT_MS = 300_000;
const MOST_OUTPUT_BYTES = 2 ** 30;
const isWindows = process.platform === "win32";

/** Runs a command in the checkout, and stops the script if it fails. */
export function run(command, args, env = process.env) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    env,
    stdio: "inherit",
    shell: isWindows && command === "npm",
  });
  if (status === 0) return;
  console.error(`${[command, ...args].join(" ")} failed${error ? `: ${error.message}` : ""}`);
  process.exit(status ?? 1);
}

/** A command's output, or undefined if it fails. */
export function output(command, args, options = {}) {
  const { status, stdout } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: MOST_OUTPUT_BYTES,
    ...options,
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a script that an npm package installed. */
export function runPackage(script, args) {
  run(process.execPath, [join(root, "node_modules", script), ...args]);
}

/** Installs the npm packages, unless they are newer than the lock file. */
export function installPackages() {
  const installed = statSync(join(root, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync(join(root, "package-lock.json")).mtimeMs) {
    run("npm", ["ci", "--no-audit", "--no-fund"]);
  }
}

/** The environment in which Cargo builds the page. */
export function wasmEnvironment() {
  const environment = { ...withWasmCompiler() };
  // Either of these, even if empty, would replace the flags in .cargo/config.toml, and so turn SIMD off. They are left
  // out rather than merged, since flags for the host, such as -Ctarget-cpu=native, make no sense for WebAssembly.
  for (const name of ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"]) {
    if (environment[name]) console.error(`The page's build ignores ${name}. To add flags, set ${WASM_FLAGS_VARIABLE}.`);
    delete environment[name];
  }
  return environment;
}

/** An environment whose Rust can compile to WebAssembly: the user's if it can be made to, or else conda-forge's. */
function withWasmCompiler() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (libraries && existsSync(libraries)) return process.env;
  const prefix = join(cache, "rust");
  if (!existsSync(join(prefix, "lib/rustlib", WASM_TARGET))) {
    const isAdded = output("rustup", ["target", "add", WASM_TARGET], { timeout: RUSTUP_TIMEOUT_MS }) !== undefined;
    if (isAdded) return process.env;
    console.error(`\`rustup target add ${WASM_TARGET}\` failed, so trying conda-forge's Rust through micromamba.`);
    const packages = [`rust=${CONDA_RUST_VERSION}`, `rust-std-${WASM_TARGET}=${CONDA_RUST_VERSION}`];
    run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  return { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
}

/** The command line of wasm-bindgen must have exactly the library's version. */
export function wasmBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  if (output("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return "wasm-bindgen";
  const prefix = join(cache, `wasm-bindgen-${version}`);
  const program = join(prefix, "bin", isWindows ? "wasm-bindgen.exe" : "wasm-bindgen");
  if (!existsSync(program)) {
    console.error("Building wasm-bindgen. This happens once, and takes a few minutes.");
    run("cargo", ["install", "--locked", `wasm-bindgen-cli@${version}`, "--bin", "wasm-bindgen", "--root", prefix]);
  }
  return program;
}

/** The path of the first of these programs that is on PATH. */
export function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, isWindows ? `${name}.exe` : name)));
  return candidates.find((path) => existsSync(path));
}

/** The Chromium or Chrome on PATH, or else Playwright's own. `flags` go on its command line. */
export async function launchChromium(flags = []) {
  const { chromium } = await import("playwright-core");
  const executablePath = onPath(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]);
  if (!executablePath && !existsSync(chromium.executablePath()))
    runPackage("playwright-core/cli.js", ["install", "chromium"]);
  return chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
}

/** Cargo's output folder, which users may have moved. */
export function targetFolder() {
  return JSON.parse(output("cargo", ["metadata", "--format-version", "1", "--no-deps"])).target_directory;
}

// The benchmark's experiments, and the Python that two of its parts need.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cache, onPath, output, root, run, targetFolder } from "../scripts/tools.mjs";

export const folder = join(targetFolder(), "bench");
export const baselines = join(root, "benches/baselines");
/** Each with the least speed-up over JavaScript and over Numba that it should reach. */
export const TARGETS = {
  "td-minimax": { javascript: 6, numba: 3 },
  "tdc-baird": { javascript: 5, numba: 2 },
  "mvtd-tabular": { javascript: 50, numba: 10 },
  "mvtd-dense": { javascript: 5, numba: 1 },
};

const RIVALS = {
  "td-boyan": { algorithm: "td" },
  gtd2: { algorithm: "gtd2" },
  tdrc: { algorithm: "tdrc" },
  "monte-carlo": { algorithm: "monte-carlo" },
  "td-trace": { algorithm: "td", trace: 0.8 },
  "td-decaying": { algorithm: "td", schedule: "power" },
  lstd: { algorithm: "lstd" },
};

export function pythonWithNumba() {
  const environment = join(cache, "python");
  const python = join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) run(onPath(["python3", "python"]) ?? "python3", ["-m", "venv", environment]);
  if (output(python, ["-c", "import numba"]) === undefined) run(python, ["-m", "pip", "install", "--quiet", "numba"]);
  return python;
}

export function garnet(states, actions, branching, seed) {
  return { preset: { garnet: { states, actions, branching, seed } } };
}

/** Every workload by name. Each takes 100 trials of about `steps` samples. */
export function workloads(python, seed, steps) {
  mkdirSync(folder, { recursive: true });
  run(python, [join(baselines, "workloads.py"), folder, String(seed)]);
  const published = Object.keys(TARGETS).map((name) => [
    name,
    { ...JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8")), steps },
  ]);
  const on = (model, learner, more) => ({ model, runs: [learner], steps, trials: 100, seed, theory: false, ...more });
  const small = garnet(64, 4, 5, seed);
  const large = garnet(1000, 4, 5, seed);
  const plain = { algorithm: "mv-td", step: 0.01, average: "tail" };
  // The radius is below ‖w̄‖ on both models, so the projection is at work on most steps.
  const variants = { plain, regularised: { ...plain, regularization: 0.001 }, projected: { ...plain, radius: 20 } };
  const actor = (recipe, batch) =>
    on(
      { preset: "cliff" },
      { algorithm: "actor-critic", lambda: 2, recipe, batch },
      { steps: Math.ceil(steps / batch / 2) },
    );
  return Object.fromEntries([
    ...published,
    ...Object.entries(variants).flatMap(([name, learner]) => [
      [`${name}-64`, on(small, learner)],
      [`${name}-1000`, on(large, learner)],
    ]),
    ["trajectory-64", on(small, { ...plain, sampling: "trajectory" })],
    ["trajectory-1000", on(large, { ...plain, sampling: "trajectory" })],
    ...Object.entries(RIVALS).map(([name, learner]) => [name, on({ preset: "boyan" }, learner)]),
    ["actor-tuned", actor("practical", 1800)],
    ["actor-paper", actor("paper", 3000)],
  ]);
}

// Times every workload through the page, the command line and the baselines.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, targetFolder } from "../scripts/tools.mjs";
import { median, printTable, versus } from "./report.mjs";
import { baselines, folder, TARGETS } from "./workloads.mjs";

function required(command, args) {
  const printed = output(command, args);
  if (printed === undefined) throw new Error(`${command} ${args.join(" ")} failed`);
  return printed;
}

function timers(page, python, name, experiment) {
  const [file, table] = [join(folder, `${name}.run.json`), join(folder, `${name}.table.json`)];
  writeFileSync(file, JSON.stringify(experiment));
  const inPage = (workers) => () =>
    page.evaluate(
      async ([experiment, workers]) => {
        // Another model goes first, so that no exact answer is left over from the last repeat.
        await tdlab.run({ model: { preset: "boyan" }, runs: [{ algorithm: "td" }], steps: 1, theory: false });
        await new Promise((resolve) => setTimeout(resolve, 300));
        const start = performance.now();
        await tdlab.run(experiment, { workers });
        return (performance.now() - start) / 1000;
      },
      [experiment, workers],
    );
  const native = (threads) => () => {
    const start = performance.now();
    required(join(targetFolder(), "release/tdlab"), ["run", file, "--threads", String(threads)]);
    return (performance.now() - start) / 1000;
  };
  const ours = { page: inPage(1), page2: inPage(2), cli: native(1), cli2: native(2) };
  if (!(name in TARGETS)) return ours;
  writeFileSync(table, JSON.stringify({ ...JSON.parse(readFileSync(table, "utf8")), steps: experiment.steps }));
  const baseline = (program, script) => () => JSON.parse(required(program, [join(baselines, script), table])).seconds;
  return { ...ours, javascript: baseline(process.execPath, "baseline.mjs"), numba: baseline(python, "baseline.py") };
}

export async function throughput(page, python, experiments, { repeats, columns }) {
  const seconds = {};
  for (const [name, experiment] of Object.entries(experiments)) {
    const chosen = Object.entries(timers(page, python, name, experiment)).filter(
      ([key]) => !columns || columns.includes(key),
    );
    const times = chosen.map(() => []);
    // Taking turns spreads any drift in the machine's speed over all of them.
    for (let repeat = 0; repeat < repeats; repeat++) {
      for (const [index, [, time]] of chosen.entries()) times[index].push(await time());
    }
    seconds[name] = Object.fromEntries(chosen.map(([key], index) => [key, median(times[index])]));
  }

  const shown = (value) => value?.toFixed(3) ?? "";
  printTable(
    ["Workload", "Page, s", "CLI, s", "JS, s", "Numba, s", "× JS", "× Numba", "CLI × page", "2 workers", "2 threads"],
    Object.entries(seconds).map(([name, { page, page2, cli, cli2, javascript, numba }]) => [
      name,
      ...[page, cli, javascript, numba].map(shown),
      versus(javascript / page, { least: TARGETS[name]?.[0] }),
      versus(numba / page, { least: TARGETS[name]?.[1] }),
      versus(page / cli, { least: 1 }),
      versus(page / page2, { least: 1.7 }),
      versus(cli / cli2, { least: 1.7 }),
    ]),
  );
  const costs = [
    ...["plain", "regularised", "projected"].map((name) => [`${name}-1000`, `${name}-64`, 2]),
    ...["trajectory-64", "actor-tuned", "actor-paper"].map((name) => [name, "plain-64", 3]),
    ["trajectory-1000", "plain-1000", 3],
  ].filter(([name, base]) => seconds[name] && seconds[base]);
  printTable(
    ["Cost per sample", "Page", "CLI"],
    costs.map(([name, base, most]) => [
      `${name} over ${base}`,
      ...["page", "cli"].map((key) => versus(seconds[name][key] / seconds[base][key], { most })),
    ]),
  );
}

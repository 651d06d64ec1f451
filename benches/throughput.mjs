// Times every workload through the page, the command line and the baselines.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, targetFolder } from "../scripts/tools.mjs";
import { median, printTable, versus } from "./report.mjs";
import { baselines, folder, TARGETS } from "./workloads.mjs";

const LEAST_TWO_CORE_SPEEDUP = 1.7;

/** A command's output. */
function required(command, args) {
  const printed = output(command, args);
  if (printed === undefined) throw new Error(`${command} ${args.join(" ")} failed`);
  return printed;
}

/** For each way to run a workload, a function that runs it once and gives the seconds. */
function timers(page, python, name, experiment) {
  const file = join(folder, `${name}.run.json`);
  const table = join(folder, `${name}.table.json`);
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

/** The median seconds of each of the chosen `columns`, or of all. */
async function medianSeconds(timerByColumn, { repeats, columns }) {
  const chosen = Object.keys(timerByColumn).filter((column) => !columns || columns.includes(column));
  const times = Object.fromEntries(chosen.map((column) => [column, []]));
  // Taking turns spreads any drift in the machine's speed over all of them.
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const column of chosen) times[column].push(await timerByColumn[column]());
  }
  return Object.fromEntries(chosen.map((column) => [column, median(times[column])]));
}

function printSpeeds(seconds) {
  const shown = (value) => value?.toFixed(3) ?? "";
  printTable(
    ["Workload", "Page, s", "CLI, s", "JS, s", "Numba, s", "× JS", "× Numba", "CLI × page", "2 workers", "2 threads"],
    Object.entries(seconds).map(([name, { page, page2, cli, cli2, javascript, numba }]) => [
      name,
      ...[page, cli, javascript, numba].map(shown),
      versus(javascript / page, { least: TARGETS[name]?.javascript }),
      versus(numba / page, { least: TARGETS[name]?.numba }),
      versus(page / cli, { least: 1 }),
      versus(page / page2, { least: LEAST_TWO_CORE_SPEEDUP }),
      versus(cli / cli2, { least: LEAST_TWO_CORE_SPEEDUP }),
    ]),
  );
}

/** Compares workloads that take the same number of samples. */
function printCosts(seconds) {
  const comparisons = [
    ...["plain", "regularised", "projected"].map((name) => ({ name: `${name}-1000`, base: `${name}-64`, most: 2 })),
    ...["trajectory-64", "actor-tuned", "actor-paper"].map((name) => ({ name, base: "plain-64", most: 3 })),
    { name: "trajectory-1000", base: "plain-1000", most: 3 },
  ];
  const row = ({ name, base, most }) => [
    `${name} over ${base}`,
    ...["page", "cli"].map((column) => versus(seconds[name][column] / seconds[base][column], { most })),
  ];
  const measured = comparisons.filter(({ name, base }) => seconds[name] && seconds[base]);
  printTable(["Cost per sample", "Page", "CLI"], measured.map(row));
}

export async function throughput(page, python, experiments, settings) {
  const seconds = {};
  for (const [name, experiment] of Object.entries(experiments)) {
    seconds[name] = await medianSeconds(timers(page, python, name, experiment), settings);
  }
  printSpeeds(seconds);
  printCosts(seconds);
}

// What a user feels: loading, dragging a slider, large models and memory.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../scripts/tools.mjs";
import { median, printTable, versus } from "./report.mjs";
import { garnet } from "./workloads.mjs";

const PAPERS = {
  "Figure 1": "#preset=minimax&run=td&run=td&average=all&v=1",
  "Figure 3": "#preset=baird&run=td&step=0.02&average=all&run=tdc&v=1",
};

/** Runs in the page before its own script. */
function instrument() {
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });
  window.until = (test) =>
    new Promise((resolve) => {
      const check = () => (test() ? resolve(performance.now()) : setTimeout(check, 1));
      check();
    });
  window.plotText = () => document.querySelector(".plot canvas")?.ariaLabel ?? "";
  /** Resolves when the plot shows curves other than those it shows now. */
  window.newCurves = (old = window.plotText()) =>
    window.until(() => window.plotText() !== old && window.plotText().includes("reaches"));
  window.finished = () => window.until(() => document.body.dataset.status === "done");
  window.timed = async (experiment) => {
    await window.finished();
    const start = performance.now();
    await tdlab.run(experiment);
    return performance.now() - start;
  };
  window.nudge = (by) => {
    const slider = document.querySelector(".learner input[type=range]");
    slider.value = Number(slider.value) + by;
    slider.dispatchEvent(new Event("input"));
  };
  window.coldCurves = window.newCurves("");
}

async function visit(browser, address, action) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(instrument);
  await page.goto(address);
  await page.evaluate(() => window.coldCurves);
  try {
    return await action(page);
  } finally {
    await page.close();
  }
}

/** Milliseconds from a slider's move to new curves and to the end. */
function move(page, by, wait = true) {
  return page.evaluate(
    async ([by, wait]) => {
      const [start, curves] = [performance.now(), window.newCurves()];
      window.nudge(by);
      // A run that is under way may add a frame of its own, which the step count tells from the new run's.
      const first = wait
        ? await curves
        : await window.until(() => Number(document.querySelector(".transport [type=range]").value) < window.reached);
      return [first - start, wait ? (await window.finished()) - start : 0];
    },
    [by, wait],
  );
}

/** Drags a slider with the mouse. Gives the longest main-thread task, and the slowest frame of the drag. */
async function drag(page, slowdown) {
  await page.evaluate(() => window.finished());
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  const { x, y, width, height } = await page.locator(".learner input[type=range]").first().boundingBox();
  await page.evaluate(() => {
    [window.longestTask, window.lags] = [0, []];
    addEventListener(
      "input",
      ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => window.lags.push(performance.now() - timeStamp))),
      true,
    );
  });
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  for (let i = 0; i < 90; i++) await page.mouse.move(x + width * (0.45 + 0.25 * Math.sin(i / 8)), y + height / 2);
  await page.mouse.up();
  return page.evaluate(async () => [await window.finished(), window.longestTask, window.lags].slice(1));
}

/** A garnet written out row by row, as a user's file would be. */
function firstCurves(page, states, transitions) {
  return page.evaluate(
    async ([states, transitions]) => {
      const rows = Array.from({ length: transitions }, (_, i) => [
        i % states,
        Math.floor(i / states) % 5,
        Math.floor(Math.random() * states),
        (5 * states) / transitions,
        Math.random(),
      ]);
      const text = JSON.stringify({ model: { gamma: 0.95, transitions: rows }, runs: [{ algorithm: "mv-td" }] });
      await window.finished();
      const [start, curves] = [performance.now(), window.newCurves()];
      tdlab.run(text).catch(() => {});
      return (await curves) - start;
    },
    [states, transitions],
  );
}

/** The resident megabytes of the page's process, workers included. Linux only. */
async function megabytes(browser, field = "VmRSS") {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const read = ({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)[1]) / 1024;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(read));
}

async function memory(browser, address, report) {
  const preset = (more) => ({
    model: { preset: "minimax" },
    runs: [{ algorithm: "td" }, { algorithm: "td", average: "all" }],
    ...more,
  });
  const repeat = async (page, experiment, times) => {
    await page.evaluate(
      async ([experiment, times]) => {
        for (let seed = 0; seed < times; seed++) await tdlab.run({ ...experiment, seed });
      },
      [experiment, times],
    );
    await page.requestGC();
    return megabytes(browser);
  };
  await visit(browser, address, async (page) => {
    const before = await repeat(page, preset({ steps: 1000 }), 300);
    const after = await repeat(page, preset({ steps: 1000 }), 500);
    report("Memory after 500 more reruns, as a ratio", after / before, 1.1);
    report(
      "Memory after 10⁴ times the steps, as a ratio",
      (await repeat(page, preset({ steps: 1e7 }), 1)) / after,
      1.1,
    );
  });
  await visit(browser, address, async (page) => {
    await repeat(page, preset({ trials: 10_000 }), 1);
    report("Peak memory with 10,000 trials, MB", await megabytes(browser, "VmHWM"), 300);
  });
}

export async function latency(browser, address, { repeats }) {
  const rows = [];
  const report = (what, value, most) => rows.push([what, versus(value, { most }), String(most)]);
  const several = async (times, measure) => {
    const values = [];
    for (let i = 0; i < times; i++) values.push(await measure(i));
    return values;
  };

  const files = readdirSync(join(root, "dist"), { recursive: true, withFileTypes: true }).filter(
    (file) => file.isFile() && file.name !== "tdlab.html",
  );
  report(
    "The site, gzipped, kB",
    files.reduce((sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length, 0) / 1000,
    450,
  );
  report(
    "Cold load to first curves, ms",
    median(await several(repeats, () => visit(browser, address, (page) => page.evaluate(() => window.coldCurves)))),
    1000,
  );

  for (const [name, link] of Object.entries(PAPERS)) {
    await visit(browser, address + link, async (page) => {
      await page.evaluate(() => window.finished());
      const times = await several(9, (i) => move(page, i % 2 ? 2 : -1));
      report(`${name}: slider to first curves, ms`, median(times.map(([first]) => first)), 100);
      report(`${name}: slider to the end, ms`, median(times.map(([, last]) => last)), 500);
      report(`${name}: longest task in a drag, ms (0 if under 50)`, (await drag(page, 1))[0], 50);
      report(`${name}: finger to frame at 4× slower, median ms`, median((await drag(page, 4))[1]), 100);
    });
  }
  await visit(browser, `${address}#preset=minimax&run=td&steps=100000000&v=1`, async (page) => {
    const cancel = async () => {
      await page.evaluate(async () => {
        window.reached = 62;
        await window.until(() => Number(document.querySelector(".transport [type=range]").value) >= window.reached);
      });
      return (await move(page, 1, false))[0];
    };
    report("A change to a long run replacing it on screen, ms", median(await several(9, cancel)), 50);
  });
  const sweep = {
    model: { preset: "baird" },
    runs: ["td", "tdc", "gtd2"].map((algorithm) => ({ algorithm })),
    steps: 1e4,
    trials: 30,
    sweep: { x: { parameter: "step", points: 20 } },
    view: { tab: "sweep" },
  };
  const risk = (preset, lambda) => ({
    model: { preset },
    runs: ["practical", "paper"].map((recipe) => ({ algorithm: "actor-critic", lambda, recipe })),
  });
  const predicted = { model: { preset: "garnet" }, runs: [{ algorithm: "mv-td", average: "tail" }], trials: 1 };
  for (const [name, experiment, most] of [
    ["A sweep of 20 steps × 3 learners × 30 trials × 10⁴", sweep, 1000],
    ["An exact prediction for 12 weights", predicted, 1000],
    ["Both recipes on safe-risky", risk("safe-risky", 0.5), 3000],
    ["Both recipes on machine", risk("machine", 1), 3000],
    ["Both recipes on cliff", risk("cliff", 2), 3000],
  ]) {
    const time = (page) => page.evaluate((experiment) => window.timed(experiment), experiment);
    report(`${name}, ms`, median(await several(repeats, () => visit(browser, address, time))), most);
  }
  const importing = async () => {
    const row = (_, i) =>
      `${i % 1000},${Math.floor(i / 1000) % 5},${Math.floor(Math.random() * 1000)},0.05,${Math.random()}`;
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", ["s,a,s',p,r", ...Array.from({ length: 100_000 }, row)].join("\n"));
    // Making the text was a long task of the benchmark's own.
    await new Promise((resolve) => setTimeout(resolve, 500));
    window.longestTask = 0;
    const [start, curves] = [performance.now(), window.newCurves()];
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    return [(await curves) - start, window.longestTask];
  };
  const [imported, frozen] = await visit(browser, address, (page) => page.evaluate(importing));
  report("A CSV of 100,000 rows: first curves, ms", imported, 2000);
  report("A CSV of 100,000 rows: longest task, ms (0 if under 50)", frozen, 50);
  for (const [states, transitions, most] of [
    [1000, 100_000, 2000],
    [2000, 500_000, 15_000],
  ]) {
    report(
      `${states} states, ${transitions} transitions: first curves, ms`,
      await visit(browser, address, (page) => firstCurves(page, states, transitions)),
      most,
    );
  }
  const slowest = {
    "a 2,000-state walk": { preset: { "random-walk": { states: 1998 } } },
    "2,000 states and 256 dense features": { ...garnet(2000, 5, 50, 1), features: { random: 256 } },
  };
  for (const [name, model] of Object.entries(slowest)) {
    const measure = async (model) => {
      await window.finished();
      const [start, curves] = [performance.now(), window.newCurves()];
      tdlab.run({ model, runs: [{ algorithm: "mv-td" }] }).catch(() => {});
      return (await curves) - start;
    };
    report(
      `First curves on ${name}, ms`,
      await visit(browser, address, (page) => page.evaluate(measure, model)),
      15_000,
    );
  }
  if (process.platform === "linux") await memory(browser, address, report);
  printTable(["Measure", "Result", "At most"], rows);
}

// npm run bench -- [--only PATTERN] [--columns page,numba] [--repeats N] [--steps N] [--seed N] [--no-build]
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { buildSite, serve } from "../scripts/site.mjs";
import { launchChromium, output, run } from "../scripts/tools.mjs";
import { latency } from "./latency.mjs";
import { throughput } from "./throughput.mjs";
import { pythonWithNumba, workloads } from "./workloads.mjs";

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: {
    only: text(""),
    columns: text(""),
    repeats: text("3"),
    steps: text("1000000"),
    seed: text("1"),
    "no-build": { type: "boolean" },
  },
});
const settings = { repeats: Number(values.repeats), columns: values.columns ? values.columns.split(",") : undefined };
const isChosen = (name) => new RegExp(values.only).test(name);

if (!values["no-build"]) {
  await buildSite();
  run("cargo", ["build", "--locked", "--release", "--bin", "tdlab"]);
}
const python = pythonWithNumba();
const experiments = Object.entries(workloads(python, Number(values.seed), Number(values.steps))).filter(([name]) =>
  isChosen(name),
);
const [site, browser] = await Promise.all([serve(0), launchChromium()]);
const numba = output(python, ["-c", "import numba; print(numba.__version__)"]);
console.log(
  `${cpus().length} × ${cpus()[0].model}; Chromium ${browser.version()}, Node ${process.version}, Numba ${numba}\n`,
);

const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(site.address);
await throughput(page, python, Object.fromEntries(experiments), settings);
await page.close();
if (isChosen("latency")) await latency(browser, site.address, settings);
await Promise.all([browser.close(), site.close()]);

// What people see before there is anything to see: long waits, old browsers and the wrong Node.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { BROWSERS_IN_WORDS } from "../../scripts/browsers.mjs";
import { root } from "../../scripts/tools.mjs";
import { blank, PHONE, settled, site } from "./support.mjs";

const LINK = "#preset=boyan&run=td&steps=1000&trials=4&v=1";

/** Runs in the page. Calls to the workers' methods in `window.held` wait, so a solve lasts as long as a test likes. */
function installHolds(methods) {
  window.held = new Set(methods);
  window.Worker = class extends Worker {
    #sent = Promise.resolve();

    postMessage(message, transfers) {
      this.#sent = this.#sent.then(async () => {
        while (window.held.has(message.path?.[0])) await new Promise((resolve) => setTimeout(resolve, 10));
        super.postMessage(message, transfers);
      });
    }
  };
}

async function openHolding(t, methods, options) {
  const page = await blank(t, options);
  await page.addInitScript(installHolds, methods);
  await page.goto(site.address + LINK);
  return page;
}

function holdOnly(page, methods) {
  return page.evaluate((methods) => void (window.held = new Set(methods)), methods);
}

function bar(page, name) {
  return page.locator(".waiting").getByRole("progressbar", { name });
}

function layout(page) {
  return page
    .locator("header, h1, .plot, .transport, aside")
    .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().toJSON()));
}

test("a slow link says what it is waiting for, and for how long, until its curves show", async (t) => {
  const page = await openHolding(t, ["open", "startJob"]);
  await bar(page, "Solving the model…").waitFor();
  assert.equal(await page.getByRole("status").innerText(), "Solving the model…");
  await page
    .getByRole("timer")
    .getByText(/^\d+ s$/)
    .waitFor();

  await holdOnly(page, ["startJob"]);
  await bar(page, "Starting the trials…").waitFor();

  await holdOnly(page, []);
  assert.equal(await settled(page), "done");
  await bar(page).waitFor({ state: "detached" });
});

for (const [screen, options] of Object.entries({ laptop: {}, phone: PHONE })) {
  test(`on a ${screen}, a slow change shows an accessible notice that moves nothing`, async (t) => {
    const page = await openHolding(t, [], options);
    await settled(page);
    await bar(page).waitFor({ state: "detached" });
    const before = await layout(page);

    await holdOnly(page, ["open"]);
    await page.getByRole("button", { name: "New seed" }).dispatchEvent("click");
    await bar(page, "Solving the model…").waitFor();
    assert.deepEqual(await layout(page), before);
    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate(() => window.axe.run(".waiting"))).violations, []);
  });
}

test("slow theory gets a notice too", async (t) => {
  const page = await openHolding(t, ["answer"]);
  await bar(page, "Working out the theory…").waitFor();
  await holdOnly(page, []);
  assert.equal(await settled(page), "done");
  await bar(page).waitFor({ state: "detached" });
});

test("the notice goes when a slow request is refused", async (t) => {
  const page = await openHolding(t, ["open"]);
  await page.evaluate(() => void (location.hash = "#preset=nonesuch&v=1"));
  await bar(page, "Solving the model…").waitFor();
  await holdOnly(page, []);
  assert.equal(await settled(page), "error");
  await bar(page).waitFor({ state: "detached" });
});

async function assertFallback(page) {
  await page.goto(site.address + LINK);
  assert.ok((await page.getByRole("alert").innerText()).includes(`${BROWSERS_IN_WORDS} or later`));
  assert.equal(await settled(page), "error");
  assert.ok(page.url().endsWith(LINK));
}

test("a browser that cannot parse the script names those that can", async (t) => {
  const page = await blank(t);
  // This is the one error that the page is expected to log.
  await page.addInitScript(() =>
    addEventListener("error", (event) => event.error instanceof SyntaxError && event.preventDefault()),
  );
  await page.route("**/*.js", (route) => route.fulfill({ contentType: "text/javascript", body: "syntax to come" }));
  await assertFallback(page);
});

const LACKS = {
  WebAssembly: () => delete window.WebAssembly,
  "Array.prototype.with": () => delete Array.prototype.with,
  ":has()": () => (CSS.supports = (condition) => !condition.includes(":has(")),
};
for (const [feature, remove] of Object.entries(LACKS)) {
  test(`a browser without ${feature} names those that have it`, async (t) => {
    const page = await blank(t);
    await page.addInitScript(remove);
    await assertFallback(page);
  });
}

test("a good browser does not show the fallback, even while its script is on the way", async (t) => {
  const page = await blank(t);
  const requested = new Promise((resolve) => page.route("**/*.js", resolve));
  await page.goto(site.address + LINK, { waitUntil: "commit" });
  const script = await requested;
  const fallback = page.locator("#unsupported");
  await fallback.waitFor({ state: "attached" });
  assert.equal(await fallback.isVisible(), false);
  await script.continue();
  assert.equal(await settled(page), "done");
  assert.equal(await fallback.isVisible(), false);
});

test("the README names the browsers that the build is for", () => {
  assert.ok(readFileSync(join(root, "README.md"), "utf8").includes(`${BROWSERS_IN_WORDS} or later`));
});

function checkNode(version) {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  return spawnSync(process.execPath, ["--import", pretend, "scripts/check-node.mjs"], { cwd: root, encoding: "utf8" });
}

test("a Node that the tools do not support is refused by name", () => {
  for (const version of ["20.19.0", "22.13.0", "24.0.0", "26.1.0"]) assert.equal(checkNode(version).status, 0, version);
  for (const version of ["18.20.8", "20.18.3", "21.7.3", "22.11.0", "23.11.0"]) {
    const { status, stderr } = checkNode(version);
    assert.equal(status, 1, version);
    assert.ok(stderr.includes(`cannot be built with Node ${version}`), stderr);
  }
});

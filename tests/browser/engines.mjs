// npm run test:engines: one link gives identical results in Chromium, Firefox and WebKit.
// It needs Debian's firefox-esr, webkit2gtk-driver and xvfb.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { root } from "../../scripts/tools.mjs";
import { LINKS } from "./links.mjs";
import { open, run } from "./support.mjs";

/** Serves the page with a script that runs every link, and gives what the browser that `visit` starts sends back. */
async function resultsIn(t, visit) {
  const script = `<script type="module">
    const results = [];
    for (const link of ${JSON.stringify(LINKS)}) results.push(await tdlab.run(link).catch(String));
    fetch("/", { method: "POST", body: JSON.stringify(results) });
  </script>`;
  const server = createServer(async (request, response) => {
    if (request.method === "POST") server.emit("results", JSON.parse(await text(request)));
    response.setHeader("content-type", "text/html").end(readFileSync(join(root, "dist/tdlab.html"), "utf8") + script);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const results = once(server, "results");
  await visit(`http://127.0.0.1:${server.address().port}/`);
  return (await results)[0];
}

async function start(t, command, args) {
  const child = spawn(command, args, { detached: true, stdio: "ignore" });
  await once(child, "spawn");
  t.after(() => process.kill(-child.pid));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const VISITS = {
  async Firefox(t, address) {
    const profile = mkdtempSync(join(tmpdir(), "tdlab-"));
    await start(t, "firefox-esr", ["--headless", "--profile", profile, address]);
    t.after(() => rmSync(profile, { recursive: true, force: true, maxRetries: 10 }));
  },

  async WebKit(t, address) {
    const port = await freePort();
    await start(t, "xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`]);
    const send = async (path, body) => {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) });
      return (await response.json()).value;
    };
    const isListening = () =>
      fetch(`http://127.0.0.1:${port}/status`).then(
        () => true,
        () => false,
      );
    while (!(await isListening())) await setTimeout(200);
    const { sessionId, message } = await send("/session", { capabilities: {} });
    assert.ok(sessionId, message);
    await send(`/session/${sessionId}/url`, { url: address });
  },
};

for (const [name, visit] of Object.entries(VISITS)) {
  test(`${name} gives Chromium's results`, { timeout: 120_000 }, async (t) => {
    const page = await open(t);
    const expected = [];
    for (const link of LINKS) expected.push(await run(page, link));
    const found = await resultsIn(t, (address) => visit(t, address));
    assert.equal(JSON.stringify(found), JSON.stringify(expected));
  });
}

// What the page's benchmarks share: servers on the loopback address, and a Chromium that can reach no other.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { chromiumOnPath } from "../scripts/setup.js";

export const site = sirv(process.env.POCKETJUDGE_DIST ?? "dist", { dev: true });

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Returns the server's address. It ends with the process. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Runs `work` in a browser with a new profile on disk, which caches and stores as a person's does. */
export async function inBrowser({ args = [], ...options }, work) {
  const profile = mkdtempSync(join(tmpdir(), "pocketjudge-bench-"));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: chromiumOnPath(),
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...args],
    ...options,
  });
  context.setDefaultTimeout(3_600_000);
  try {
    await work(context);
    console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true });
  }
}

/** A clock of the milliseconds of CPU that the browser's processes use, which other work hardly moves. */
export async function cpuClock(context) {
  const session = await context.browser().newBrowserCDPSession();
  const used = new Map();
  return async () => {
    for (const { id, cpuTime } of (await session.send("SystemInfo.getProcessInfo")).processInfo)
      used.set(id, cpuTime);
    return [...used.values()].reduce((sum, seconds) => sum + seconds * 1000, 0);
  };
}

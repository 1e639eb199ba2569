// One browser, one page and one loaded model for all the live tests, since a load is slow.
// A test gets the page as the last one left it, so it moves by `visit`, which does not reload.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, chromium, expect, type Page } from "@playwright/test";
import sirv from "sirv";
import { launchOptions } from "../browser";
import { blockOtherHosts } from "../fixtures";
import { testModel } from "./model-folder";
import { spyOnEngine } from "./spy";

interface Live {
  page: Page;
  /** The address of the server that the model comes from. */
  hub: string;
  /** Go to a route, such as "#/grade". */
  visit(hash: string): Promise<void>;
  /** Run `action` with the network off and the host answering nothing. */
  offline(action: () => Promise<void>): Promise<void>;
}

/** The model is on a server of its own, as the hub's are, so the page's policy keeps WebLLM itself from it. */
async function startHosts() {
  const { folder, library } = await testModel();
  const network = { reachable: true };
  const servers = [];
  async function listen(serve) {
    const server = createServer((request, response) => {
      if (network.reachable) serve(request, response.setHeader("access-control-allow-origin", "*"));
      else request.destroy();
    });
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  }
  const hub = await listen(sirv(folder, { dev: true }));
  const models = { model_list: [{ model_id: "test-model", model: hub, model_lib: hub + library }] };
  const site = sirv(process.env.POCKETJUDGE_DIST ?? "dist", { dev: true });
  const url = await listen((request, response) =>
    request.url === "/models.json" ? response.end(JSON.stringify(models)) : site(request, response),
  );
  const close = () => {
    for (const server of servers) server.close().closeAllConnections();
  };
  return { url, hub, network, close };
}

export const test = base.extend<object, { live: Live }>({
  live: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const host = await startHosts();
      // A private window has too little storage for a model.
      const profile = mkdtempSync(join(tmpdir(), "pocketjudge-live-"));
      const context = await chromium.launchPersistentContext(profile, {
        ...launchOptions,
        args: [...launchOptions.args, "--enable-unsafe-webgpu", "--disable-gpu-watchdog"],
      });
      const tried = await blockOtherHosts(context);
      await spyOnEngine(context);
      const page = await context.newPage();
      await page.goto(host.url);
      // The waits are long, so end them as soon as the model has failed.
      const failure = page.getByRole("region", { name: "Judge model" }).getByRole("alert");
      failure.textContent({ timeout: 0 }).then(
        (reason) => page.close({ reason }),
        () => undefined,
      );

      async function setReachable(reachable: boolean) {
        host.network.reachable = reachable;
        await context.setOffline(!reachable);
      }
      await use({
        page,
        hub: host.hub,
        visit: async (hash) => void (await page.goto(host.url + hash)),
        async offline(action) {
          await setReachable(false);
          await action().finally(() => setReachable(true));
        },
      });
      await context.close();
      host.close();
      rmSync(profile, { recursive: true });
      expect(tried, "requests to other hosts").toEqual([]);
    },
    { scope: "worker", timeout: 900_000 },
  ],
});

export { expect };

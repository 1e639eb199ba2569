import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { test as base } from "./fixtures";

const SUB_PATH = "tools/judge/";

interface Host {
  url: string;
  /** The files being served, which a test may change. */
  folder: string;
  /** Every path that was asked for. */
  requested: string[];
  /** From now on, no request is answered. */
  shutDown(): void;
}

/** A plain static host of the test's own, with a copy of the built site under a sub-path. */
export const test = base.extend<{ host: Host }>({
  serviceWorkers: "allow",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), "pocketjudge-host-"));
    const folder = join(root, SUB_PATH);
    cpSync(process.env.POCKETJUDGE_DIST ?? "dist", folder, { recursive: true });

    const requested: string[] = [];
    // Like an old server, it knows only the oldest media types.
    const setHeaders = (response, path) => {
      if (/\.(wasm|mjs)$/.test(path)) response.setHeader("content-type", "application/octet-stream");
    };
    const serve = sirv(root, { dev: true, setHeaders });
    const server = createServer((request, response) => {
      requested.push(request.url ?? "");
      serve(request, response);
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const shutDown = () => server.close().closeAllConnections();

    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${SUB_PATH}`;
    await use({ url, folder, requested, shutDown });
    shutDown();
    rmSync(root, { recursive: true });
  },
});

/** The size of each kept snapshot of Python's memory, after `content` is put in its place. */
export const snapshots = (page, content?: string) =>
  page.evaluate(async (content) => {
    const name = (await caches.keys()).find((name) => name.startsWith("pocketjudge-snapshot"));
    const cache = name && (await caches.open(name));
    const keys = cache ? await cache.keys() : [];
    if (content) await cache.put(keys[0], new Response(content));
    return Promise.all(keys.map(async (key) => (await (await cache.match(key))?.blob())?.size));
  }, content);

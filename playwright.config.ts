import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/browser";

const port = Number(process.env.POCKETJUDGE_PORT ?? 4183);
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  testDir: "e2e",
  testIgnore: "live/**",
  workers: 1,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  // Each test starts a real Python, which takes a while on a small machine.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  // Filling the offline cache takes time, so only the tests of it allow the service worker.
  use: { baseURL, launchOptions, serviceWorkers: "block" },
  webServer: { command: `node scripts/serve.js --port ${port}`, url: baseURL },
});

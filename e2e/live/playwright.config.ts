import { defineConfig } from "@playwright/test";

// A software GPU takes seconds over each step, and much longer on a busy machine.
export default defineConfig({
  outputDir: "../../test-results",
  workers: 1,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  timeout: 900_000,
  expect: { timeout: 600_000 },
});

// What the npm scripts run. Each task first installs whatever it lacks.

import { layOutRuntime } from "./runtime.js";
import { installBrowser, installBuildTools, installTestTools, python, run, tool } from "./setup.js";

const [name, ...args] = process.argv.slice(2);

function build() {
  installBuildTools();
  layOutRuntime();
  tool("vite", ["build"]);
}

function playwright(...options) {
  build();
  installBrowser();
  tool("playwright", ["test", ...options, ...args]);
}

const tasks = {
  build,
  start() {
    build();
    tool("vite", ["preview", ...args]);
  },
  test() {
    installTestTools();
    run(python, ["-m", "pytest", "-q"]);
    playwright();
  },
  e2e() {
    installTestTools();
    playwright();
  },
  lint() {
    installTestTools();
    run(python, ["-m", "ruff", "check"]);
    run(python, ["-m", "ruff", "format", "--check"]);
    tool("biome", ["ci", "--error-on-warnings"]);
    run(python, ["-m", "mypy"]);
    tool("tsc", []);
  },
};

tasks[name]();

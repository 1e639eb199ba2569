import { chromiumOnPath } from "../scripts/setup.js";

/** A Chromium on PATH, else Playwright's own, that can reach no host but this machine. */
export const launchOptions = {
  executablePath: chromiumOnPath(),
  args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};

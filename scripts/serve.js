#!/usr/bin/env node
// Serves the built site. This is the npm package's command, and the last step of `npm start`.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

const USUAL_PORT = 4173;
const USAGE = `Usage: pocketjudge-site [--port ${USUAL_PORT}] [--host 127.0.0.1]`;
const OPTIONS = {
  port: { type: "string" },
  host: { type: "string", default: "127.0.0.1" },
  help: { type: "boolean", short: "h" },
};

const site = resolve(fileURLToPath(new URL("..", import.meta.url)), process.env.POCKETJUDGE_DIST ?? "dist");

async function serve({ host, port = process.env.POCKETJUDGE_PORT }) {
  if (!existsSync(join(site, "index.html"))) {
    throw new Error(`${site} holds no site. It is built by an install script, or by "npm run build".`);
  }
  if (port !== undefined && !/^\d+$/.test(port)) throw new Error(`"${port}" is not a port number.`);
  // `dev` looks at the disk on each request, so a new build or a models.json needs no restart.
  const server = createServer(sirv(site, { dev: true, etag: true }));
  const listen = (number) => once(server.listen(number, host), "listening");
  await listen(Number(port ?? USUAL_PORT)).catch((error) => {
    if (port !== undefined || error.code !== "EADDRINUSE") throw error;
    console.log(`Port ${USUAL_PORT} is in use. A browser keeps saved work apart for each port.`);
    return listen(0);
  });
  console.log(`Pocket Judge is at http://${isIPv6(host) ? `[${host}]` : host}:${server.address().port}/`);
}

try {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) console.log(USAGE);
  else await serve(values);
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

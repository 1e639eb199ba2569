// `npm run classroom`: a folder with the site and a model, to serve in a room with no internet.

import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import selfsigned from "selfsigned";
import { root } from "../setup.js";
import { findModel } from "./model.js";

const USAGE = "Usage: npm run classroom -- --model ID_OR_FOLDER [--out FOLDER] [--host NAME_OR_ADDRESS ...]";
const OPTIONS = {
  model: { type: "string" },
  out: { type: "string" },
  host: { type: "string", multiple: true },
};
const DNS_NAME = 2;
const IP_ADDRESS = 7;

function thisMachine() {
  const addresses = Object.values(networkInterfaces()).flat();
  return [hostname(), ...addresses.filter(({ family }) => family === "IPv4").map(({ address }) => address)];
}

/** It is no authority, so a device that trusts it trusts it for these hosts alone. */
function certificateFor(hosts) {
  const altNames = [...new Set([...hosts, "localhost"])].map((host) =>
    isIP(host) ? { type: IP_ADDRESS, ip: host } : { type: DNS_NAME, value: host },
  );
  return selfsigned.generate([{ name: "commonName", value: "Pocket Judge classroom" }], {
    algorithm: "sha256",
    extensions: [
      { name: "basicConstraints", cA: false, critical: true },
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames },
    ],
  });
}

export async function makeClassroom({ dist, model, out, hosts }) {
  const site = join(out, "site");
  cpSync(dist, site, { recursive: true });

  const folder = `models/${model.record.model_id}`;
  mkdirSync(join(site, folder, "resolve/main"), { recursive: true });
  for (const file of model.files) copyFileSync(file, join(site, folder, "resolve/main", basename(file)));
  copyFileSync(model.library, join(site, folder, "library.wasm"));
  const record = { ...model.record, model: folder, model_lib: `${folder}/library.wasm` };
  writeFileSync(join(site, "models.json"), JSON.stringify({ model_list: [record] }, null, 2));

  // The key lies beside site/, where it is never served.
  const { cert, private: key } = await certificateFor(hosts);
  writeFileSync(join(out, "certificate.pem"), cert);
  writeFileSync(join(out, "key.pem"), key, { mode: 0o600 });
  copyFileSync(new URL("serve.py", import.meta.url), join(out, "serve.py"));
}

export async function classroomCommand(args, build) {
  try {
    const { values } = parseArgs({ args, options: OPTIONS });
    if (!values.model) throw new Error("Choose a model with --model.");
    // npm runs a script in the project's root, wherever the command was typed.
    const from = process.env.INIT_CWD ?? process.cwd();
    const out = values.out ? resolve(from, values.out) : join(root, "build", "classroom");
    if (existsSync(out) && readdirSync(out).length > 0) {
      throw new Error(`${out} is not empty. Remove it, or name another folder with --out.`);
    }
    const model = await findModel(values.model, from);
    await build();
    const dist = resolve(root, process.env.POCKETJUDGE_DIST ?? "dist");
    await makeClassroom({ dist, model, out, hosts: values.host ?? thisMachine() });
    console.log(`\nMade ${out}\nCopy it to the room's server, and run there: python3 serve.py`);
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

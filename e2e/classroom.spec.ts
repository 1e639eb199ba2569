import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { dirname, join } from "node:path";
import { makeClassroom } from "../scripts/classroom/make.js";
import { findModel } from "../scripts/classroom/model.js";
import { downloadModel } from "../scripts/download-model.js";
import { python } from "../scripts/setup.js";
import { expect } from "./fixtures";
import { test } from "./host";
import { HOSTED_FILES } from "./scripted/engine";

test("a classroom folder serves the site and a model over HTTPS, but not its key", async ({ host }, info) => {
  const out = info.outputPath("room");
  for (const [path, body] of Object.entries(HOSTED_FILES)) {
    mkdirSync(dirname(join(host.folder, "hub", path)), { recursive: true });
    writeFileSync(join(host.folder, "hub", path), body);
  }
  const published = `${host.url}hub/models/scripted`;
  const folder = info.outputPath("my model");
  await downloadModel({ model: published, model_lib: `${published}/resolve/main/library.wasm` }, folder);
  const dist = process.env.POCKETJUDGE_DIST ?? "dist";
  await makeClassroom({ dist, model: await findModel(folder, "."), out, hosts: ["127.0.0.1"] });

  const server = spawn(python, [join(out, "serve.py"), "--bind", "127.0.0.1", "--port", "0"]);
  try {
    const [origin] = String(await once(server.stdout, "data")).match(/https:[^#]*/);
    const ca = readFileSync(join(out, "certificate.pem"));
    async function fetchFromRoom(path) {
      const [response] = await once(get(origin, { ca, path: `/${path}` }), "response");
      return { status: response.statusCode, body: Buffer.concat(await response.toArray()) };
    }
    expect(String((await fetchFromRoom("")).body)).toContain("<title>Pocket Judge");
    const [record] = JSON.parse((await fetchFromRoom("models.json")).body).model_list;
    expect(String((await fetchFromRoom(record.model_lib)).body)).toBe("\0asm");
    expect((await fetchFromRoom(`${record.model}/resolve/main/params_shard_1.bin`)).body.length).toBe(
      2_000_000,
    );
    for (const path of ["key.pem", "../key.pem"]) expect((await fetchFromRoom(path)).status).toBe(404);
  } finally {
    server.kill();
  }

  writeFileSync(join(folder, "resolve/main/params_shard_1.bin"), "cut short");
  await expect(findModel(folder, ".")).rejects.toThrow("has 9 bytes, but should have 2000000");
  await expect(findModel("no-such-model", ".")).rejects.toThrow("neither a folder nor the id");
});

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "vite";

const at = (path: string) => resolve(import.meta.dirname, path);

export default defineConfig({
  root: at("web"),
  // Relative addresses let the site live under any path.
  base: "./",
  // Like a plain static host, the preview answers a missing file with 404.
  appType: "mpa",
  publicDir: at("build/public"),
  define: { RUNTIME: readFileSync(at("build/runtime.json"), "utf8") },
  build: {
    outDir: at(process.env.POCKETJUDGE_DIST ?? "dist"),
    emptyOutDir: true,
    target: "es2022",
    reportCompressedSize: false,
    // WebLLM is one 7 MB module.
    chunkSizeWarningLimit: 8000,
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1", port: Number(process.env.POCKETJUDGE_PORT ?? 4173) },
});

// Starts Pyodide inside a module worker, from files that the site itself serves.

import type { PyodideAPI } from "pyodide";

/** A group in scripts/wheels.toml. */
export type WheelGroup = "files" | "excel" | "reports" | "forms" | "numpy" | "pytest";

/** Paths from the site's root, written by the build. */
declare const RUNTIME: { pyodide: string; wheels: Record<WheelGroup | "boot" | "installer", string[]> };

export interface BootedPython {
  pyodide: PyodideAPI;
  /** Installs a group through micropip. A repeat is free, and a failed try can be made again. */
  install(group: WheelGroup): Promise<void>;
}

// A worker's script is in assets/, one level below the site's root.
const script = import.meta.url;
const onSite = (path: string) => new URL(`../${path}`, script).href;

/**
 * Pyodide only logs a failure to start its WebAssembly, and then waits for ever. This rejects instead.
 * It also supplies the media type, which browsers insist on and some static hosts get wrong.
 */
function wasmFailure(): Promise<never> {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (source, imports) => {
      try {
        const headers = { "content-type": "application/wasm" };
        return await instantiate(new Response((await source).body, { headers }), imports);
      } catch (error) {
        reject(error);
        throw error;
      }
    };
  });
}

async function load(): Promise<PyodideAPI> {
  const indexURL = onSite(RUNTIME.pyodide);
  const [loader, runtime] = await Promise.all([
    import(/* @vite-ignore */ `${indexURL}pyodide.js`) as Promise<typeof import("pyodide")>,
    import(/* @vite-ignore */ `${indexURL}pyodide.asm.js`),
  ]);
  // Naming the first wheels here overlaps their download with the boot.
  const packages = RUNTIME.wheels.boot.map(onSite);
  return loader.loadPyodide({ indexURL, packages, createPyodideModule: runtime.default });
}

export async function bootPython(): Promise<BootedPython> {
  const pyodide = await Promise.race([wasmFailure(), load()]);

  const installs = new Map<WheelGroup, Promise<void>>();
  async function installNow(group: WheelGroup) {
    try {
      // The first screen needs no more than the boot's wheels, so it does not wait for micropip.
      if (!pyodide.loadedPackages.micropip) await pyodide.loadPackage(RUNTIME.wheels.installer.map(onSite));
      const urls = pyodide.toPy(RUNTIME.wheels[group].map(onSite));
      await pyodide.pyimport("micropip").install.callKwargs(urls, { deps: false });
    } catch (error) {
      installs.delete(group);
      throw error;
    }
  }
  function install(group: WheelGroup) {
    const done = installs.get(group) ?? installNow(group);
    installs.set(group, done);
    return done;
  }
  return { pyodide, install };
}

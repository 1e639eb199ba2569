// Python's memory just after its start, kept so that the next start skips most of its work.
// It is made on the device: it costs no download, and it depends on what this browser's WebAssembly can do.

/** `runtime` is the address of Pyodide's folder, which is named for its contents. */
export function snapshotOf(runtime: string) {
  const cacheName = `pocketjudge-snapshot ${new URL("..", runtime)}`;
  const key = `${runtime}?${new URLSearchParams({ browser: navigator.userAgent })}`;
  // Storage that is refused or full only means a start from scratch.
  const find = () => globalThis.caches?.match(key, { cacheName }).catch(() => undefined);
  const forget = () => caches.delete(cacheName);
  return {
    find,
    forget,
    async keep(memory: Uint8Array) {
      await forget();
      await (await caches.open(cacheName)).put(key, new Response(memory as Uint8Array<ArrayBuffer>));
    },
  };
}

// A worker shares the page's origin, and with it the workbench's database and the cached site and models.

const KEPT = new Set([
  "self",
  "location",
  "crypto",
  "performance",
  "queueMicrotask",
  "setTimeout",
  "clearTimeout",
  "addEventListener",
  "removeEventListener",
]);

const CONNECTIONS =
  /^(\w*Worker|BroadcastChannel|XMLHttpRequest|EventSource|WebSocket\w*|WebTransport|FontFace)$/;

/** Removes storage and network APIs for good: with no `Worker` either, there is no fresh copy to be had. */
export function confine(): void {
  for (let scope = globalThis; scope; scope = Object.getPrototypeOf(scope)) {
    for (const [name, { enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(scope))) {
      // The web's attributes and functions are enumerable. Classes, and JavaScript's own globals, are not.
      if (enumerable ? !KEPT.has(name) : CONNECTIONS.test(name)) Reflect.deleteProperty(scope, name);
    }
  }
}

// The only code that can reach another host: it alone runs outside the page's content security policy.

import { expose, transfer } from "comlink";

const PRIVATE: RequestInit = { credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer" };

/** A call to a judge's server. Retries and messages are in py/pocketjudge/browser/fetching.py. */
interface Asked {
  url: string;
  body: string | null;
  key: string;
  seconds: number;
}

async function answer({ url, body, key, seconds }: Asked) {
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const response = await fetch(url, {
      ...PRIVATE,
      signal,
      method: body === null ? "GET" : "POST",
      body,
      headers: {
        ...(body !== null && { "content-type": "application/json" }),
        ...(key && { authorization: `Bearer ${key}` }),
      },
      // Text must go only to the address that the page shows.
      redirect: "manual",
    });
    if (response.type === "opaqueredirect") return { failure: "redirect" };
    const { status, headers } = response;
    return { status, body: await response.text(), retry_after: headers.get("retry-after") };
  } catch {
    if (signal.aborted) return { failure: "timeout" };
    // A browser words a CORS refusal and a dead server alike. Only a live one answers an opaque request.
    const probe = fetch(new URL(url).origin, { ...PRIVATE, signal, method: "HEAD", mode: "no-cors" });
    return { failure: (await probe.catch(() => null)) ? "blocked" : "unreachable" };
  }
}

const api = {
  exchange: async (request: string) => JSON.stringify(await answer(JSON.parse(request))),

  /** One of a model's files, or the status that came in its place. */
  async download(url: string, onBytes: (count: number) => void): Promise<ArrayBuffer | number> {
    // The HTTP cache could hand a bad answer back on the retry, and would store the weights twice.
    // A host's own models may be behind the same sign-in as its page.
    const response = await fetch(url, { ...PRIVATE, credentials: "same-origin" });
    if (!response.ok || !response.body) return response.status;
    let counted: unknown;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, next) {
        counted = onBytes(chunk.length);
        next.enqueue(chunk);
      },
    });
    const content = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    // Counts travel by another port, and one that came late would show a finished download as going on.
    await counted;
    return transfer(content, [content]);
  },
};

export type OutboundWorker = typeof api;
expose(api);

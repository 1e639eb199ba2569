// The browser's fetch, for Python. Retries and messages are in py/pocketjudge/browser/fetching.py.

const PRIVATE: RequestInit = { credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer" };

interface Asked {
  url: string;
  body: string | null;
  key: string;
  seconds: number;
}

async function answer({ url, body, key, seconds }: Asked, ended: AbortSignal) {
  const signal = AbortSignal.any([ended, AbortSignal.timeout(seconds * 1000)]);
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

export const fetchUntil = (ended: AbortSignal) => async (request: string) =>
  JSON.stringify(await answer(JSON.parse(request), ended));

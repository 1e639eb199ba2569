import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./task";

interface Answer<T> {
  value?: T;
  error?: string;
}

/** Asks again whenever `inputs` change. The last answer stays until the next, and a stale one is dropped. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[], delayMs = 0): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const next = await ask().then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (current) setAnswer(next);
    }, delayMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, inputs);
  return answer;
}

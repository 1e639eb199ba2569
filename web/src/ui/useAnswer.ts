import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./task";

interface Answer<T> {
  value?: T;
  error?: string;
}

/** Asks again whenever `inputs` change. The last answer stays until a newer one comes. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[], delayMs = 0): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const turns = useRef({ asked: 0, shown: 0 }).current;
  // An ordinary effect would wait for the next paint before it asked.
  useLayoutEffect(() => {
    const turn = ++turns.asked;
    const timer = setTimeout(async () => {
      const next = await ask().then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (turn < turns.shown) return;
      turns.shown = turn;
      setAnswer(next);
    }, delayMs);
    return () => clearTimeout(timer);
  }, inputs);
  return answer;
}

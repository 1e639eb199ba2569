// Stands in for WebLLM behind the real bridge. One character is one token.

import { serve } from "../../web/src/llm/engine/serve";
import type { Engine } from "../../web/src/llm/protocol";
import type { Script } from "./engine";

declare const SCRIPT: Script;
declare const FIRST_LOAD: boolean;

const VOCABULARY = 128;
const APPROVAL = { Y: 0.27, N: 0.03, "5": 0.27, "4": 0.03, A: 0.15, B: 0.15 };

const faults: Script = FIRST_LOAD ? SCRIPT : {};
const channel = new BroadcastChannel("scripted-engine");
const released = new Promise((resolve) => channel.addEventListener("message", resolve));
let cache = "";
let loseDevice: () => void;

const lastTurn = (text: string) => text.slice(text.lastIndexOf("<|user|>"));
const ruleFor = (text: string) => SCRIPT.rules?.find(({ when }) => lastTurn(text).includes(when));

async function step(text: string) {
  if (faults.loseDeviceOn && text.includes(faults.loseDeviceOn)) {
    loseDevice();
    await new Promise(() => {});
  }
  if (faults.holdOn && text.includes(faults.holdOn)) {
    channel.postMessage("held");
    await released;
  }
  await new Promise((resolve) => setTimeout(resolve, SCRIPT.stepMs ?? 0));
}

const engine: Engine = {
  async load(_record, onLost) {
    loseDevice = onLost;
    await step("load");
    return { window: SCRIPT.window ?? 20_000, controlTokens: ["<|user|>", "<|end|>"], canRollBack: true };
  },
  render: (messages) => [
    ...messages.map(({ role, content }) => `<|${role}|>${content}<|end|>`),
    "<|assistant|>",
  ],
  encode: (pieces) => Array.from(pieces.join("").split(""), (unit) => unit.charCodeAt(0)),
  truncate(length) {
    cache = cache.slice(0, length);
  },
  async forward(ids) {
    cache += ids.map((id) => String.fromCharCode(id)).join("");
    await step(lastTurn(cache));
    const logits = new Float32Array(VOCABULARY).fill(-30);
    for (const [label, probability] of Object.entries(ruleFor(cache)?.read ?? APPROVAL)) {
      logits[label.charCodeAt(0)] = Math.log(probability);
    }
    return logits;
  },
  async chat({ messages, grammar }, onText) {
    cache = engine.render(messages).join("");
    const verdicts = Array(grammar?.split('"score: "').length ?? 2).fill("score: 4/5");
    const reply = ruleFor(cache)?.write ?? SCRIPT.reply ?? verdicts.slice(1).join("\n");
    let text = "";
    for (const word of reply.split(/(?=\s)/)) {
      text += word;
      const wanted = onText(text);
      await step(lastTurn(cache));
      if (!wanted) break;
    }
    return { text, cutShort: text !== reply, promptTokens: cache.length, completionTokens: text.length };
  },
};

serve(engine);

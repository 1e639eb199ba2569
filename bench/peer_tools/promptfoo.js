// Grade cases with promptfoo's llm-rubric, for bench/peers.py. It speaks as worker.py does.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const task = JSON.parse(process.argv[2]);

// With its telemetry switched off, promptfoo still reports that it is off.
const fetchAnywhere = fetch;
globalThis.fetch = async (target, options) => {
  if (!String(target.url ?? target).startsWith(task.url)) throw new Error("Only the judge may be called.");
  return fetchAnywhere(target, options);
};

const { assertions, cache, loadApiProvider } = createRequire(`${task.environment}/`)("promptfoo");
cache.disableCache();
// Held to a schema, a small model gives a verdict and then stops.
const properties = { reason: { type: "string" }, pass: { type: "boolean" }, score: { type: "number" } };
const schema = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
const held = { type: "json_schema", json_schema: { name: "verdict", strict: true, schema } };
const config = { apiBaseUrl: task.url, apiKey: "dummy", response_format: held };
const provider = await loadApiProvider("openai:chat:local", { options: { config } });

async function grade(row) {
  const verdicts = [];
  for (const { statement } of task.criteria) {
    // The source comes before the criterion, so that the server reads it once for all four.
    const value = row.reference
      ? 'Answers "{{input}}" in agreement with this reference: {{reference}}'
      : `Source: {{input}}\n${statement}`;
    const result = await assertions.runAssertion({
      assertion: { type: "llm-rubric", value, provider },
      test: { vars: row },
      providerResponse: { output: row.output },
    });
    if (result.metadata?.graderError) console.error(`promptfoo: ${result.reason.slice(0, 200)}`);
    verdicts.push(result.metadata?.graderError ? null : result.pass);
  }
  return verdicts;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log("verdicts", JSON.stringify(await Promise.all(JSON.parse(line).map(grade))));
}

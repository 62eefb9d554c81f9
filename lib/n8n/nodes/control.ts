// The nodes that decide when and whether a run goes on.
import { PASS_ON, script, versions, type Converter, type Part } from "../converter";
import { call, Code, js } from "../source";
import { unsupported } from "../unsupported";

export const noOp: Converter = {
  label: "No Operation",
  types: ["noOp"],
  versions: [1],
  becomes: "A script that passes its items on",
  convert: () => script({ summary: "Pass the items on", code: PASS_ON }),
};

export const stopAndError: Converter = {
  label: "Stop and Error",
  types: ["stopAndError"],
  versions: [1],
  becomes: "A script that throws",
  convert(parameters) {
    const isObject = parameters.choice("errorType", ["errorMessage", "errorObject"]) === "errorObject";
    const code = isObject
      ? `const error = ${call("n8n.parseObject", parameters.value("errorObject", ""))};\nthrow new Error(error.message ?? JSON.stringify(error));`
      : `throw new Error(${js(parameters.value("errorMessage", ""))});`;
    return script({ summary: "Fail the run", code });
  },
};

export const loopOverItems: Converter = {
  label: "Loop Over Items",
  types: ["splitInBatches"],
  versions: [1, 2, 3],
  becomes: "A Loop over batches, without Reset",
  convert(parameters, { version }) {
    parameters.options.only("reset", false);
    const batch = parameters.number("batchSize", version < 3 ? 10 : 1);
    if (!Number.isSafeInteger(batch) || batch < 1) unsupported(`Its batches have ${batch} items.`);
    return { parts: [{ kind: "loop", config: { batch } }], loop: { batch, output: version < 3 ? 0 : 1 } };
  },
};

const UNIT_MS = { seconds: 1000, minutes: 60_000, hours: 3_600_000, days: 86_400_000 };

/** The time is worked out ahead of the wait, and travels beside each item. */
const timed = (field: string, time: string): Part[] => [
  {
    role: "time",
    script: { code: `const time = ${time};\nreturn $input.all().map((item) => ({ json: { time, item } }));` },
  },
  { role: "wait", kind: "wait", config: { [field]: "{{last_output[0].json.time}}" } },
  { script: { summary: "Pass the items on", each: true, code: "return $json.item;" } },
];

export const wait: Converter = {
  label: "Wait",
  types: ["wait"],
  versions: versions(1, 1.1),
  becomes: "A Wait, for a while or until a time",
  convert(parameters, { version }) {
    if (parameters.choice("resume", ["timeInterval", "specificTime"]) === "specificTime")
      return { parts: timed("until", `n8n.toDateTime(${js(parameters.value("dateTime", ""))}).toISO()`) };
    const unitMs =
      UNIT_MS[parameters.choice("unit", ["seconds", "minutes", "hours", "days"], version < 1.1 ? "hours" : "seconds")];
    const amount = parameters.value("amount", version < 1.1 ? 1 : 5);
    if (amount instanceof Code) return { parts: timed("delayMs", `Math.round(${amount} * ${unitMs})`) };
    if (!(Number(amount) >= 0)) unsupported("Its time is not a number.");
    return { parts: [{ kind: "wait", config: { delayMs: Math.round(Number(amount) * unitMs) } }] };
  },
};

const LAST_ITEMS = `
// A flow with several ends gives each one's items under its key.
const ends = items.length === 1 ? Object.values($json) : [];
const areItems = (end) => Array.isArray(end) && end.every((one) => one?.json);
const given = ends.length > 1 && ends.every(areItems) ? (ends.findLast((end) => end.length > 0) ?? []) : $input.all();
return given.map(({ json, binary }) => ({ json, binary }));`;

export const executeWorkflow: Converter = {
  label: "Execute Workflow",
  types: ["executeWorkflow"],
  versions: versions(1, 1.3),
  becomes: "A Sub-flow, once you have chosen its flow",
  convert(parameters, { needs, remark }) {
    parameters.choice("source", ["database"]);
    const called = parameters.raw("workflowId");
    const name =
      typeof called === "object" && called && "cachedResultName" in called ? called.cachedResultName : undefined;
    needs(`Import ${name ? `"${name}"` : "the workflow that it runs"} too, and choose it in the Sub-flow step.`);
    const inputs = parameters.group("workflowInputs");
    inputs.ignore("schema", "mappingMode", "matchingColumns", "attemptToConvertTypes", "convertFieldsToString");
    const given = inputs.value("value") ?? {};
    const code = js(given) === "{}" ? "return item;" : `return { ...item, json: ${js(given)} };`;
    const wait = parameters.options.flag("waitForSubWorkflow", true);
    if (!wait) remark("It gives the new run's id, where n8n passed its items on.");
    const parts: Part[] = [
      { role: "input", script: { code, each: true } },
      { role: "run", kind: "flow", config: { wait } },
      { script: { summary: "The sub-flow's items", code: LAST_ITEMS } },
    ];
    return { parts, forEach: parameters.choice("mode", ["once", "each"]) === "each" };
  },
};

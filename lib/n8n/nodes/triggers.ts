import { sampleFailureInput } from "@/lib/flow/failure-input";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { toItems } from "@/lib/script/n8n/items";
import { versions, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, Entries, js } from "../source";
import { unsupported } from "../unsupported";

export const manualTrigger: Converter = {
  label: "Manual Trigger",
  types: ["manualTrigger", "start"],
  versions: [1],
  becomes: "A trigger that starts by hand",
  isTrigger: true,
  convert: () => ({ parts: [{ kind: "trigger", config: {} }] }),
};

export const executeWorkflowTrigger: Converter = {
  label: "Execute Workflow Trigger",
  types: ["executeWorkflowTrigger"],
  versions: [1, 1.1],
  becomes: "A trigger that a Sub-flow step starts",
  isTrigger: true,
  convert(parameters, { version }): Conversion {
    const source = parameters.choice("inputSource", ["workflowInputs", "jsonExample", "passthrough"]);
    const names = parameters.list("workflowInputs.values").map((one) => (one.ignore("type"), one.text("name")));
    const example = parameters.text("jsonExample", "{}");
    if (version < 1.1 || source === "passthrough") return { parts: [{ kind: "trigger", config: {} }] };
    const wanted = source === "jsonExample" ? `Object.keys(n8n.parseObject(${js(example)}))` : js(names);
    const code = `const names = ${wanted};\nreturn { ...item, json: Object.fromEntries(names.map((name) => [name, $json[name] ?? null])) };`;
    return {
      parts: [
        { role: "start", kind: "trigger", config: {} },
        { script: { summary: "The fields that it takes", code, each: true } },
      ],
    };
  },
};

const FAILURE = `const { flowId, flowName, runId, runUrl, error } = $json;
return {
  execution: {
    id: runId,
    url: runUrl,
    error: { message: error?.message, stack: error?.stack },
    lastNodeExecuted: error?.step,
    mode: "trigger",
  },
  workflow: { id: flowId, name: flowName },
};`;

export const errorTrigger: Converter = {
  label: "Error Trigger",
  types: ["errorTrigger"],
  versions: [1],
  becomes: "The trigger of a failure flow",
  isTrigger: true,
  convert(_parameters, { needs, remark }) {
    needs("Choose this flow as the failure flow in the settings of each flow that it is for.");
    remark("lastNodeExecuted is the key of the step that failed, and the error has only a message and a stack.");
    const sample = { input: sampleFailureInput({ id: "a-flow", name: "A flow" }, "") };
    return {
      parts: [
        { role: "start", kind: "trigger", config: { sample } },
        { script: { summary: "The run that failed", code: FAILURE } },
      ],
    };
  },
};

/** Text that a template would not leave alone cannot be a fixed setting. */
export const plain = (text: string): string =>
  text.includes("{{") ? unsupported(`It has braces in "${text.slice(0, 60)}".`) : text;

export const HTML_TYPE = { "content-type": "text/html; charset=utf-8" };

function answerOf(parameters: Parameters, isAtOnce: boolean): JsonObject {
  const { options } = parameters;
  const isNested = typeof options.raw("responseCode") === "object";
  const given = isNested ? options.group("responseCode.values") : options.has("responseCode") ? options : parameters;
  const isCustom = given.raw("responseCode") === "customCode";
  const status = given.number(isCustom ? "customCode" : "responseCode", 200);
  const entries = options
    .list("responseHeaders.entries")
    .map((one) => [one.text("name").toLowerCase(), plain(one.text("value"))]);
  const headers = Object.fromEntries(entries) as JsonObject;
  const data = parameters.choice("responseData", ["firstEntryJson", "allEntries", "noData"]);
  const text = plain(options.text("responseData"));
  if (options.flag("noResponseBody") || (!isAtOnce && data === "noData"))
    return { status, headers, bodyType: "text", body: "" };
  if (!isAtOnce)
    return {
      status,
      headers,
      body: data === "allEntries" ? "{{last_output.map(({ json }) => json)}}" : "{{last_output[0].json}}",
    };
  if (text) return { status, headers: { ...HTML_TYPE, ...headers }, bodyType: "text", body: text };
  return { status, headers, body: { message: "Workflow was started" } };
}

export const webhook: Converter = {
  label: "Webhook",
  types: ["webhook"],
  versions: [1, 1.1, 2, 2.1],
  becomes: "A webhook that gives the request as an item, for one method",
  isTrigger: true,
  convert(parameters, { node, needs }) {
    const { options } = parameters;
    parameters.only("multipleMethods", false);
    options.only("rawBody", false);
    const method = parameters.choice("httpMethod", ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]);
    const guard = parameters.choice("authentication", ["none", "basicAuth", "headerAuth"]);
    if (guard !== "none")
      needs(
        `Choose the secret that calls are checked against.${guard === "headerAuth" ? " Callers must send it as a bearer token." : ""}`,
      );
    const auth: JsonObject =
      guard === "basicAuth" ? { type: "basic", user: "", secret: "" } : { type: "bearer", secret: "" };
    const given = parameters.text("path").replace(/^\/+|\/+$/g, "");
    const pinnedBody = valueAt(toItems(node.pinned ?? null)[0]?.json, ["body"]);
    const config = {
      type: "webhook",
      path: given.includes(":") && node.webhookId ? `${node.webhookId}/${given}` : given || (node.webhookId ?? ""),
      methods: [method],
      asItem: true,
      allowedOrigins: options
        .text("allowedOrigins", "*")
        .split(",")
        .map((one) => one.trim().replace(/\/$/, ""))
        .filter(Boolean),
      ...(guard !== "none" && { auth }),
      ...(pinnedBody !== undefined && { sample: { event: { body: pinnedBody } } }),
    };
    const mode = parameters.choice("responseMode", ["onReceived", "lastNode", "responseNode"]);
    const answer = answerOf(parameters, mode === "onReceived");
    return {
      // A caller whose run ends short of its answer must not be sent the items that it had gathered.
      parts: [{ kind: "trigger", config: mode === "onReceived" ? config : { ...config, hidesOutput: true } }],
      ...(mode === "onReceived" && { aside: { role: "answer", kind: "respond", config: answer } }),
      ...(mode === "lastNode" && { answer }),
    };
  },
};

const FIELD_TYPES = {
  text: "text",
  textarea: "textarea",
  number: "number",
  email: "email",
  date: "date",
  dropdown: "select",
  radio: "select",
  file: "file",
};

export const formTrigger: Converter = {
  label: "Form Trigger",
  types: ["formTrigger"],
  versions: [1, ...versions(2, 2.3)],
  becomes: "A form of one page, with its fields under their labels",
  isTrigger: true,
  convert(parameters, { node }) {
    const { options } = parameters;
    parameters.choice("authentication", ["none"]);
    parameters.choice("responseMode", ["onReceived", "lastNode", "responseNode"]);
    options.ignore(
      "appendAttribution",
      "buttonLabel",
      "customCss",
      "ignoreBots",
      "respondWithOptions",
      "formSubmittedText",
    );
    const zone = options.flag("useWorkflowTimezone", node.typeVersion > 2) ? "" : ".toUTC()";
    const taken = new Set<string>();
    const fields = parameters.list("formFields.values").map((one, at) => {
      one.ignore("placeholder", "acceptFileTypes", "multipleFiles");
      one.only("multiselect", false);
      const label = one.text("fieldLabel");
      const type = FIELD_TYPES[one.choice("fieldType", Object.keys(FIELD_TYPES) as (keyof typeof FIELD_TYPES)[])];
      const wanted = label.replace(/[^A-Za-z\d]/g, "_");
      const name = /^[A-Za-z]/.test(wanted) && !taken.has(wanted) ? wanted : `field_${at + 1}`;
      taken.add(name);
      const choices = one.list("fieldOptions.values").map((choice) => choice.text("option"));
      return { name, label, type, required: one.flag("requiredField"), ...(type === "select" && { options: choices }) };
    });
    const valueOf = ({ name, type }: (typeof fields)[number]) =>
      type === "file"
        ? `$json.${name} && { filename: $json.${name}.filename, mimetype: $json.${name}.contentType, size: $json.${name}.size }`
        : `$json.${name} ?? ${type === "number" ? "null" : '""'}`;
    const json = new Entries([
      ...fields.map((field): [string, unknown] => [field.label, code(valueOf(field))]),
      ["submittedAt", code(`$now${zone}.toISO()`)],
      ["formMode", code("$execution.mode")],
    ]);
    const path = parameters.text("path") || options.text("path") || (node.webhookId ?? "");
    const config = {
      type: "form",
      path,
      title: parameters.text("formTitle"),
      description: parameters.text("formDescription"),
      fields,
    };
    const script = {
      summary: "The answers, under their labels",
      each: true,
      code: `const json = ${js(json)};\nreturn { ...item, json };`,
    };
    return { parts: [{ role: "form", kind: "trigger", config }, { script }] };
  },
};

import type { Setup } from "@/lib/flow/import-report";
import type { Json, JsonObject } from "@/lib/flow/json";
import { LONGEST, script, type Context, type Conversion, type Part } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM, js, type Code } from "../source";
import { scheduled, timeCron } from "./schedule";

export const operation = (id: string, input: { params?: object; body?: unknown }): string =>
  `await ${call("app.call", id, input)}`;

/** A request through `app`, which gives items. A script for all items has no `item`. */
export const requesting = (request: object, each = true): string =>
  `await ${call("n8n.request", each ? ITEM : { json: {} }, request, code("app.fetch"))}`;

/** A relative URL in which each of `values` is one part. */
export const pathOf = (before: string, values: unknown[], after = ""): Code =>
  code(
    `\`${[before, ...values.map((one) => `\${encodeURIComponent(${js(one)})}`), after].filter(Boolean).join("/")}\``,
  );

/** A script for each item, in which `app` is the connection. */
export function webScript(
  setup: Omit<Setup, "name" | "type">,
  { connect }: Context,
  summary: string,
  lines: string,
  each = true,
): Conversion {
  const name = connect({ type: "http", ...setup });
  return script({
    ...{ summary, each },
    code: `import { connection } from "runnel";\n\nconst app = connection(${js(name)});\n${lines}`,
    config: { connections: [name], ...LONGEST },
  });
}

export const appScript = (app: string, context: Context, summary: string, lines: string, each = true): Conversion =>
  webScript({ app }, context, summary, lines, each);

/** A webhook that answers at once, and a script that gives the events of these kinds. `test` reads `kind`. */
export function hooked(config: JsonObject, kinds: readonly Json[], test: string, items: string): Conversion {
  const check =
    kinds.length === 0 || kinds.includes("*") ? "" : `if (!${js(kinds)}.some((kind) => ${test})) return [];\n`;
  return {
    parts: [
      { role: "webhook", kind: "trigger", config: { type: "webhook", respond: "accepted", ...config } },
      { script: { summary: "The event", code: `${check}return ${items};` } },
    ],
  };
}

/** `undefined` stands for all. Both settings may be expressions. */
export function limitOf(parameters: Parameters, usual: number, isAllUsual = false): unknown {
  const [isAll, limit] = [parameters.value("returnAll", isAllUsual), parameters.value("limit", usual)];
  if (typeof isAll === "object") return code(`${js(isAll)} ? undefined : ${js(limit)}`);
  return isAll ? undefined : limit;
}

export function pollSchedule(parameters: Parameters, context: Context): Part {
  const times = parameters.list("pollTimes.item").map(timeCron);
  return { role: "schedule", ...scheduled(times.length > 0 ? times : ["* * * * *"], context) };
}

/** A schedule, the script that asks the app, and New items, which knows each by `key`. */
export function polling(
  parameters: Parameters,
  context: Context,
  { parts }: Conversion,
  config: { key: string; first: string },
): Conversion {
  return {
    parts: [
      pollSchedule(parameters, context),
      ...parts.map((part) => ({ ...part, role: "ask" })),
      { role: "new", kind: "new-items", config },
      { script: { summary: "What is new", code: "return $input.all();" } },
    ],
  };
}

/** Defines `since`. The look back is for what an app lists late, and New items drops the repeats. */
export const SINCE = `const kept = $getWorkflowStaticData("node");
kept.firstMs ??= Date.now();
const since = new Date(Math.max(kept.firstMs, (kept.lastMs ?? 0) - 5 * 60_000));
kept.lastMs = Date.now();`;

import { LONGEST, script, type Context, type Conversion } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, js } from "../source";
import { scheduled, timeCron } from "./schedule";

export const operation = (id: string, input: { params?: object; body?: unknown }): string =>
  `await ${call("app.call", id, input)}`;

/** A script for each item, in which `app` is the connection. */
export function appScript(app: string, { connect }: Context, summary: string, lines: string, each = true): Conversion {
  const name = connect({ type: "http", app });
  return script({
    ...{ summary, each },
    code: `import { connection } from "runnel";\n\nconst app = connection(${js(name)});\n${lines}`,
    config: { connections: [name], ...LONGEST },
  });
}

/** `undefined` stands for all. Both settings may be expressions. */
export function limitOf(parameters: Parameters, usual: number, isAllUsual = false): unknown {
  const [isAll, limit] = [parameters.value("returnAll", isAllUsual), parameters.value("limit", usual)];
  if (typeof isAll === "object") return code(`${js(isAll)} ? undefined : ${js(limit)}`);
  return isAll ? undefined : limit;
}

/** A schedule, the script that asks the app, and New items, which knows each by `key`. */
export function polling(
  parameters: Parameters,
  context: Context,
  { parts }: Conversion,
  config: { key: string; first: string },
): Conversion {
  const times = parameters.list("pollTimes.item").map(timeCron);
  return {
    parts: [
      { role: "schedule", ...scheduled(times.length > 0 ? times : ["* * * * *"], context) },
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

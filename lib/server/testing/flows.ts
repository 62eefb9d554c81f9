// Tiny flows for the server's tests. Most need no script, and so no runner.

export const step = (key: string, kind: string, config = {}, extra = {}) => ({ key, kind, config, ...extra });

/** A trigger with this config, followed by these steps in a line. */
export function line(trigger: object, ...steps: { key: string }[]) {
  const edges = steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key }));
  return { runnel: 1, name: "Test", steps: [step("start", "trigger", trigger), ...steps], edges };
}

export const manual = (...steps: { key: string }[]) => line({}, ...steps);
export const webhook = (config = {}, ...steps: { key: string }[]) => line({ type: "webhook", ...config }, ...steps);

export const keep = (values: object, key = "keep") => step(key, "set-state", { values });
export const respond = (config: object, key = "say") => step(key, "respond", config);
export const get = (url: string) => step("call", "http", { url });
export const loop = (key: string, items: string, ...steps: object[]) => step(key, "loop", { items, body: { steps } });
export const failing = () => keep({ a: "{{input.absent}}" }, "broken");

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const code = (source: string | undefined, config = {}, key = "code") =>
  step(key, "code", { code: source, ...config });
export const script = (source: string, config = {}) => code(source, { style: "script", ...config });

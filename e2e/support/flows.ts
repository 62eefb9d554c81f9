/** A flow whose steps follow its trigger in a line. */
export function chain(name: string, steps: { key: string; [field: string]: unknown }[], trigger: object = {}) {
  const all = [{ key: "start", kind: "trigger", config: trigger }, ...steps];
  return { runnel: 1, name, steps: all, edges: steps.map(({ key }, at) => ({ from: all[at].key, to: key })) };
}

export const code = (key: string, source: string, config: object = {}) => ({
  key,
  kind: "code",
  config: { code: source, ...config },
});

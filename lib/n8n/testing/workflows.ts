export const node = (name, type, typeVersion, parameters = {}, more = {}) => ({
  name,
  type: type.includes(".") ? type : `n8n-nodes-base.${type}`,
  typeVersion,
  parameters,
  position: [0, 0],
  ...more,
});

export const START = node("Start", "manualTrigger", 1);
export const script = (name, jsCode, more?) => node(name, "code", 2, { jsCode }, more);
export const rows = (name, list, more?) => script(name, `return ${JSON.stringify(list)}`, more);

/** Wires are written `From>To`, with `:1` after a name for its second output or input. Without any, the nodes are a row. */
export function workflow(nodes, ...wires: string[]) {
  const connections = {};
  for (const wire of wires.length > 0 ? wires : nodes.slice(1).map(({ name }, at) => `${nodes[at].name}>${name}`)) {
    const [[from, output = 0], [to, input = 0]] = wire.split(">").map((end) => end.split(":"));
    const { main } = (connections[from] ??= { main: [] });
    while (main.length <= output) main.push([]);
    main[output].push({ node: to, type: "main", index: Number(input) });
  }
  const placed = nodes.map((one, at) => ({ ...one, position: [at * 220, one.position[1]] }));
  return { name: "Stock", nodes: placed, connections };
}

export const ai = (type: string) => `@n8n/n8n-nodes-langchain.${type}`;

/** Adds the nodes that serve `owner`, each under its kind of wire, such as `tool`. */
export function attach(source, owner: string, serving) {
  for (const [kind, given] of Object.entries(serving))
    for (const one of [given].flat()) {
      source.nodes.push(one);
      source.connections[one.name] = { [`ai_${kind}`]: [[{ node: owner, type: `ai_${kind}`, index: 0 }]] };
    }
  return source;
}

export const assign = (name, fields, more = {}, settings = {}) =>
  node(
    name,
    "set",
    3.4,
    {
      assignments: {
        assignments: Object.entries(fields).map(([field, value]) => {
          const [own, type = "string"] = field.split(":");
          return { id: own, name: own, type, value };
        }),
      },
      ...more,
    },
    settings,
  );

export const conditions = (leftValue, operator: string, rightValue?, options = {}) => {
  const [type, operation] = operator.split(".");
  return {
    options: { caseSensitive: true, leftValue: "", typeValidation: "strict", version: 2, ...options },
    combinator: "and",
    conditions: [{ id: "c", leftValue, rightValue, operator: { type, operation } }],
  };
};

export const check = (name, ...test: Parameters<typeof conditions>) =>
  node(name, "if", 2.2, { conditions: conditions(...test) });

/** Imports and runs it. Gives the run, and each node's items by its name. */
export async function runImported({ api }, source) {
  const { flow, report } = await api.flows.import({ source });
  const refused = report.filter(({ status }) => status === "unsupported");
  if (refused.length > 0) throw new Error(JSON.stringify(refused));
  const run = await api.runs.start({ flow });
  const itemsOf = (name) =>
    (run.steps[report.find((entry) => entry.node === name).step].output ?? []).map(({ json }) => json);
  return { run, itemsOf, flow, report };
}

import { loadFlow } from "@/lib/engine/load-flow";
import { allEdges } from "../ids";
import { withLayout } from "../edits/auto-layout";

/** `"a>b"`, or with a port `"a:true>b"`. */
const edgeFrom = (text) => {
  const [, from, port, to] = /^(\w+)(?::(\w+))?>(\w+)$/.exec(text);
  return port ? { from, to, port } : { from, to };
};

/** Steps are whole, or keys: `start` is the trigger, and any other a code step. */
export const graph = (steps, edges = "") => ({
  steps: steps.map((step) =>
    typeof step === "string" ? { key: step, kind: step === "start" ? "trigger" : "code" } : step,
  ),
  edges: edges.split(" ").filter(Boolean).map(edgeFrom),
});

export const flowOf = (steps, edges = "", rest = {}) =>
  withLayout(loadFlow({ runnel: 1, ...graph(steps, edges), ...rest }));

export const script = (key, code, config = {}) => ({ key, kind: "code", config: { code, ...config } });
export const loop = (key, steps, edges = "", items = "{{input}}") => ({
  key,
  kind: "loop",
  config: { items, body: graph(steps, edges) },
});

/** Every edge, those inside loops too, in the notation above and sorted. */
export const wiring = (flow) =>
  allEdges(flow)
    .map(({ from, port, to }) => `${from}${port ? `:${port}` : ""}>${to}`)
    .sort()
    .join(" ");

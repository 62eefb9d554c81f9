// Which trigger a flow keeps, which nodes are inside which loop, and what each becomes.
import { stringifyJson } from "@/lib/flow/json-text";
import { lazy } from "@/lib/flow/lazy";
import { isNote } from "./canvas";
import { createConnectionNames } from "./connections";
import { convertNode, lastScriptOf, otherTrigger, type Converted } from "./convert-node";
import { findConverter } from "./nodes";
import { groupBy, reachedFrom } from "./wiring";
import { ImportError, type Node, type Wire, type Workflow } from "./workflow";

export const isManual = ({ type }: Node): boolean => /\.(manualTrigger|start)$/.test(type);
const isTriggerNode = ({ type }: Node) => findConverter(type)?.isTrigger ?? /(Trigger|\.emailReadImap)$/.test(type);
const isMerge = ({ type }: Node) => type === "n8n-nodes-base.merge";

/** Only this trigger, what it leads to, and what serves those. */
export function branchOf(workflow: Workflow, name: string): Workflow {
  const trigger = workflow.nodes.find((node) => node.name === name && isTriggerNode(node));
  if (!trigger) throw new ImportError(`The export has no trigger named "${name}".`);
  const carrying = workflow.wires.filter(({ type, to }) => type === "main" && !isTriggerNode(to));
  const kept = reachedFrom(
    [trigger],
    groupBy(carrying, ({ from }) => from),
  );
  const serving = groupBy(
    workflow.wires.filter(({ type }) => type !== "main"),
    ({ to }) => to,
  );
  for (const node of kept) for (const { from } of serving(node)) kept.add(from);
  return {
    ...workflow,
    name: `${workflow.name}: ${name}`,
    nodes: workflow.nodes.filter((node) => kept.has(node)),
    wires: workflow.wires.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  };
}

export function planOf(workflow: Workflow, timeZone: string) {
  const real = workflow.wires.filter(({ from, to }) => !isNote(from) && !isNote(to));
  // A disabled node passes on only its first input.
  const wires = real.filter(
    ({ type, to, input }) => type === "main" && !isTriggerNode(to) && !(to.disabled && input > 0),
  );
  const leaving = groupBy(wires, ({ from }) => from);
  const arriving = groupBy(wires, ({ to }) => to);
  const hasItems = (node: Node) => isTriggerNode(node) || leaving(node).length + arriving(node).length > 0;
  const attachments = real.filter(({ type, from }) => type !== "main" && !hasItems(from));
  const serving = groupBy(attachments, ({ to }) => to);
  const helpers = new Set(attachments.map(({ from }) => from));

  function servingWires(node: Node): Wire[] {
    const found = new Set(serving(node));
    for (const { from } of found) for (const wire of serving(from)) found.add(wire);
    return [...found];
  }
  /** The nodes that have no step of their own. */
  const standsWith = new Map<Node, Node>();
  for (const node of workflow.nodes.filter((one) => !helpers.has(one)))
    for (const { from } of servingWires(node)) if (!standsWith.has(from)) standsWith.set(from, node);

  const converted = new Map<Node, Converted>();
  const nameConnection = createConnectionNames();
  const allSettings = lazy(() => stringifyJson(workflow.nodes.map(({ parameters }) => parameters)));
  const isMentioned = (word: string) => allSettings().includes(word);
  function convert(node: Node, refusal?: string): Converted {
    const portOf = ({ from, output }: Wire) => {
      const ports = lastScriptOf(converted.get(from) ?? { parts: [] })?.outputs;
      return ports && ports.length > 1 ? ports[output] : undefined;
    };
    const around = { incoming: arriving(node), outgoing: leaving(node), serving: servingWires(node) };
    const result = convertNode(node, { ...around, timeZone, portOf, isMentioned, nameConnection, refusal });
    converted.set(node, result);
    return result;
  }
  let nodes = workflow.nodes.filter((node) => !isNote(node) && !standsWith.has(node));
  for (const node of nodes) convert(node);

  const triggers = nodes.filter(isTriggerNode).map((node) => ({ node, reach: reachedFrom([node], leaving) }));
  const rank = ({ node, reach }: (typeof triggers)[number]) =>
    (node.disabled ? 0 : 1e6) + reach.size * 4 + (isManual(node) ? 0 : 2) + (converted.get(node)?.refusal ? 0 : 1);
  const [kept, ...others] = triggers.sort((a, b) => rank(b) - rank(a));
  for (const { node } of others) {
    const isCovered =
      isManual(node) && leaving(node).every(({ to }) => leaving(kept?.node as Node).some((wire) => wire.to === to));
    if (isCovered && kept) standsWith.set(node, kept.node);
    else if (!converted.get(node)?.refusal) converted.set(node, otherTrigger(kept?.node.name ?? ""));
  }
  nodes = nodes.filter((node) => !standsWith.has(node));
  if (kept) nodes = [kept.node, ...nodes.filter((node) => node !== kept.node)];

  const bodies = new Map<Node, Set<Node>>();
  for (const node of nodes) {
    const { loop } = converted.get(node) as Converted;
    if (!loop) continue;
    const enters = (wire: Wire) => wire.from === node && wire.output === loop.output;
    const body = reachedFrom(
      leaving(node)
        .filter(enters)
        .map(({ to }) => to),
      leaving,
      node,
    );
    const intruder = [...body].flatMap(arriving).find((wire) => !body.has(wire.from) && !enters(wire));
    if (intruder) convert(node, `"${intruder.to.name}" gets items both from inside the loop and from outside it.`);
    else if ([...body].some((inner) => bodies.get(inner)?.has(node)))
      convert(node, "It and another loop are each inside the other.");
    else bodies.set(node, body);
  }
  for (const loop of bodies.keys())
    if ([...bodies.values()].some((body) => body.has(loop)))
      converted.get(loop)?.remarks.push("It starts anew in each pass of the loop around it, which in n8n needs Reset.");

  // A Merge names the ports of its sources, which are known only now.
  for (const node of nodes.filter(isMerge)) convert(node);
  return { nodes, wires, converted, bodies, trigger: kept?.node, standsWith };
}

import { allSteps, bodyOf, descendantKeys, isTrigger, portOf, runOrder, triggerOf } from "@/lib/flow/graph";
import type { Flow, Graph, Step } from "@/lib/flow/schema";
import { portsOf } from "@/lib/steps";
import { problemAt, type Problem } from "./problem";

const fatal = (step: string | null, code: string, message: string) =>
  problemAt(step, { code, message, severity: "fatal" });

/** The keys around one cycle, if there is any. */
function findCycle(graph: Graph): string[] | undefined {
  const ordered = new Set(runOrder(graph).map(({ key }) => key));
  // Each step that could not be ordered waits on another such step, so walking back must come round.
  const waitsOn = new Map(graph.edges.filter(({ from }) => !ordered.has(from)).map(({ from, to }) => [to, from]));
  const walked: string[] = [];
  let key = graph.steps.find((step) => !ordered.has(step.key))?.key;
  for (; key !== undefined && !walked.includes(key); key = waitsOn.get(key)) walked.push(key);
  return key === undefined ? undefined : [key, ...walked.slice(walked.indexOf(key)).reverse()];
}

function wiringProblems(graph: Graph): Problem[] {
  const steps = new Map(graph.steps.map((step) => [step.key, step]));
  const cycle = findCycle(graph);
  return [
    ...(cycle
      ? [
          fatal(
            cycle[0] ?? null,
            "CYCLE",
            `The edges make a cycle: ${cycle.join(" → ")}. To repeat steps, put them in a loop.`,
          ),
        ]
      : []),
    ...graph.edges.flatMap((edge) => {
      if (isTrigger(steps.get(edge.to) as Step))
        return fatal(
          edge.to,
          "EDGE_INTO_TRIGGER",
          `No edge may lead into the trigger, and one comes from "${edge.from}".`,
        );
      const ports = portsOf(steps.get(edge.from) as Step);
      if (ports.includes(portOf(edge))) return [];
      return fatal(
        edge.from,
        "UNKNOWN_PORT",
        `The edge to "${edge.to}" leaves by the port "${portOf(edge)}". This step has ${ports.join(", ")}.`,
      );
    }),
  ];
}

/** Faults in how the steps are joined, which stop any run of the flow. */
export function graphProblems(flow: Flow): Problem[] {
  const placed = allSteps(flow);
  const trigger = triggerOf(flow);
  return [
    ...(trigger ? [] : [fatal(null, "NO_TRIGGER", "The flow has no trigger. Add one for it to start from.")]),
    ...placed
      .filter(({ step }) => isTrigger(step) && step !== trigger)
      .map(({ step }) => fatal(step.key, "EXTRA_TRIGGER", "A flow has exactly one trigger, outside its loops.")),
    ...[flow, ...placed.flatMap(({ step }) => bodyOf(step) ?? [])].flatMap(wiringProblems),
  ];
}

/** The steps that no path from the trigger leads to, with those inside them. */
export function unreachableKeys(flow: Flow): Set<string> {
  const trigger = triggerOf(flow);
  if (!trigger) return new Set();
  const reached = descendantKeys(flow, trigger.key).add(trigger.key);
  return new Set(allSteps(flow).flatMap(({ step, loops }) => (reached.has((loops[0] ?? step).key) ? [] : step.key)));
}

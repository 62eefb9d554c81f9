// The flow that a tool runs, and the tool's entry in the report.
import { OUT_PORT } from "@/lib/flow/graph";
import type { ReportEntry } from "@/lib/flow/import-report";
import { FORMAT_VERSION, type Flow } from "@/lib/flow/schema";
import { exampleOfSchema } from "@/lib/steps/agent/schema";
import { findingsOf } from "./entry";
import { edgeOf } from "./graph";
import { createStepMaker, PITCH } from "./steps";
import type { Tool } from "./tools";

const RESULT = "// What the model is told\nresult = last_output.map(({ json }) => json);";

export const variablesOf = (names: string[]): Pick<Flow, "variables"> =>
  names.length > 0 ? { variables: [...new Set(names)].map((name) => ({ name, type: "string", value: "" })) } : {};

function flowOf({ offer, work: { node, converted } }: Required<Pick<Tool, "offer" | "work">>, timeZone: string): Flow {
  const { stepOf, pieceOf } = createStepMaker(timeZone);
  const sample = { input: exampleOfSchema(offer.parameters) };
  const start = stepOf({ kind: "trigger", config: { sample } }, "The model's arguments", { x: 0, y: 0 });
  const own = { ...node, alwaysOutputData: true, pinned: undefined };
  const { steps, edges, first, last } = pieceOf(own, converted, { x: PITCH, y: 0 }, false);
  const x = (converted.parts.length + 1) * PITCH + (converted.forEach ? 112 : 0);
  const end = stepOf({ kind: "code", config: { code: RESULT } }, "The tool's result", { x, y: 0 });
  return {
    runnel: FORMAT_VERSION,
    name: `Tool: ${node.name}`,
    description: `An agent runs it as the tool "${offer.name}".`,
    ...variablesOf(converted.variables),
    steps: [start, ...steps, end],
    edges: [edgeOf(start, OUT_PORT, first), ...edges, edgeOf(last, OUT_PORT, end)],
  };
}

export function toolEntry(
  { offer, work, needs, connection }: Tool,
  timeZone: string,
): Omit<ReportEntry, "node" | "step"> {
  const { remarks = [], variables = [] } = work?.converted ?? {};
  const tool = offer && { ...offer, ...(work && { flow: flowOf({ offer, work }, timeZone) }) };
  return findingsOf({ connection, tool, needs, remarks, variables });
}

import { addStep, newStep, selectedKeys, type EditorSession, type EditorState, type Placement } from "@/lib/editor";
import { takenKeys } from "@/lib/editor/edits/add";
import { freeName } from "@/lib/editor/ids";
import { boxAround } from "@/lib/editor/layout/geometry";
import { starterCode } from "@/lib/editor/completion/starter";
import { portOf, runOrder, triggerOf, type Placed } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import { LANGUAGES } from "@/lib/script/job";
import type { Connection } from "@/lib/sdk";
import { outPortsOf } from "@/lib/steps";
import { canvasView, usePanels } from "./panels";
import { CHOICES, wordsOf } from "./step-choices";

export const NO_KIND_FOUND = "No kind of step matches. A Code step can do most things.";
export const KIND_DRAG_TYPE = "application/x-runnel-kind";

/** On the step's first free port, or else into the edge that leaves it. */
function placementAfter({ step, graph }: Placed): Placement {
  const leaving = graph.edges.filter(({ from }) => from === step.key);
  const ports = outPortsOf(step);
  const free = ports.find((port) => !leaving.some((edge) => portOf(edge) === port));
  const [only, another] = leaving.filter((edge) => portOf(edge) === ports[0]);
  return free === undefined && only && !another ? { on: only } : { after: step.key, port: free };
}

/** After the selected step, or else at the end of the flow. */
export function nextPlacement(state: EditorState): Placement {
  const last = state.placed.get(selectedKeys(state).at(-1) ?? runOrder(state.flow).at(-1)?.key ?? "");
  const spot = canvasView()?.spot();
  if (last) return placementAfter(last);
  return { inside: null, position: spot && state.flow.notes?.length ? boxAround(spot) : undefined };
}

function triggerPlacement(state: EditorState): Placement {
  const first = !triggerOf(state.flow) && runOrder(state.flow)[0];
  return first ? { before: first.key } : { inside: null };
}

/** Someone who found the Code step by typing "py" wants it in Python. */
function codeConfigFor(search: string): JsonObject {
  const words = wordsOf(search).filter((word) => word.length > 1);
  const language = LANGUAGES.find((name) => words.some((word) => name.startsWith(word)));
  return { ...(language && { language }), code: starterCode(language) };
}

interface Circumstances {
  /** The text that it was found by. */
  search?: string;
  connections?: readonly Connection[];
}

function stepFor(flow: Flow, id: string, { search = "", connections = [] }: Circumstances): Step {
  const { kind = id, label, preset } = CHOICES.find((choice) => choice.id === id) ?? {};
  if (!preset) return newStep(flow, kind, kind === "code" ? codeConfigFor(search) : {});
  const [only, another] = connections.filter((one) => one.type === "http" && one.app === preset.app);
  const wanted = preset.operation.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const key = freeName(wanted, takenKeys(flow));
  return { key, kind, name: label, config: { ...preset, ...(only && !another && { connection: only.name }) } };
}

/** Adds a step of this kind, or for this operation of an app, and opens it. */
export function addKind(editor: EditorSession, kind: string, placement?: Placement, how: Circumstances = {}): void {
  const state = editor.store.getState();
  const step = stepFor(state.flow, kind, how);
  const where = placement ?? (kind === "trigger" ? triggerPlacement(state) : nextPlacement(state));
  if (editor.edit((flow) => addStep(flow, step, where), { select: [step.key], open: step.key })) return;
  usePanels.setState({ added: step.key });
  canvasView()?.reveal(step.key, true);
}

import { addStep, newStep, selectedKeys, type EditorSession, type EditorState, type Placement } from "@/lib/editor";
import { boxAround } from "@/lib/editor/layout/geometry";
import { starterCode } from "@/lib/editor/completion/starter";
import { portOf, runOrder, triggerOf, type Placed } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { LANGUAGES } from "@/lib/script/job";
import { outPortsOf, STEP_KINDS } from "@/lib/steps";
import { STEP_GROUPS, type StepDefinition } from "@/lib/steps/define-step";
import { canvasView, usePanels } from "./panels";

export const NO_KIND_FOUND = "No kind of step matches. A Code step can do most things.";
export const KIND_DRAG_TYPE = "application/x-runnel-kind";

const wordsOf = (search: string) => search.toLowerCase().split(/\s+/).filter(Boolean);

/** The kinds that a search finds, those named by it first. */
export function findKinds(search: string): StepDefinition[] {
  const words = wordsOf(search);
  const has = (...texts: string[]) => words.every((word) => ` ${texts.join(" ")}`.toLowerCase().includes(` ${word}`));
  return [
    ...new Set([
      ...STEP_KINDS.filter(({ label }) => has(label)),
      ...STEP_KINDS.filter(({ label, keywords = [] }) => has(label, ...keywords)),
      ...STEP_KINDS.filter(({ label, keywords = [], description }) => has(label, ...keywords, description)),
    ]),
  ];
}

/** The kinds under their headings. A search gives one list with no heading, best first. */
export function groupKinds(search: string, isOffered: (definition: StepDefinition) => boolean = () => true) {
  const found = findKinds(search).filter(isOffered);
  const groups: { heading?: string; kinds: StepDefinition[] }[] = search.trim()
    ? [{ kinds: found }]
    : STEP_GROUPS.map((heading) => ({ heading, kinds: found.filter(({ group }) => group === heading) }));
  return groups.filter(({ kinds }) => kinds.length > 0);
}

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

/** Adds a step of this kind, and opens it. `search` is the text that the kind was found by. */
export function addKind(editor: EditorSession, kind: string, placement?: Placement, search = ""): void {
  const state = editor.store.getState();
  const step = newStep(state.flow, kind, kind === "code" ? codeConfigFor(search) : {});
  const where = placement ?? (kind === "trigger" ? triggerPlacement(state) : nextPlacement(state));
  if (editor.edit((flow) => addStep(flow, step, where), { select: [step.key], open: step.key })) return;
  usePanels.setState({ added: step.key });
  canvasView()?.reveal(step.key, true);
}

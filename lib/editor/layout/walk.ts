import { bodyOf, triggerOf, type Placed } from "@/lib/flow/graph";
import { containerOf } from "../graphs";
import { selectedKeys, type EditorState } from "../state";
import { directionOf } from "./direction";
import { canvasBox, minus } from "./geometry";

export type Arrow = "left" | "right" | "up" | "down";

const AXES = { left: ["x", -1], right: ["x", 1], up: ["y", -1], down: ["y", 1] } as const;

/** What each arrow does in a flow that runs downwards. */
const TURNED = { left: "up", right: "down", up: "left", down: "right" } as const;

/** The steps that an arrow reaches along the graph: right and left follow edges, down enters a loop. */
function linked({ step, graph, loops }: Placed, arrow: Arrow): string[] {
  if (arrow === "right") return graph.edges.filter(({ from }) => from === step.key).map(({ to }) => to);
  if (arrow === "down") return bodyOf(step)?.steps.map(({ key }) => key) ?? [];
  if (arrow === "up") return [];
  const before = graph.edges.filter(({ to }) => to === step.key).map(({ from }) => from);
  return before.length > 0 ? before : loops.slice(-1).map(({ key }) => key);
}

/** The step that an arrow key leads to. Where no edge leads that way, it is the nearest step in that direction. */
export function walk(state: EditorState, arrow: Arrow): string | undefined {
  const here = state.placed.get(selectedKeys(state).at(-1) ?? "");
  if (!here) return (triggerOf(state.flow) ?? state.flow.steps[0])?.key;
  const [axis, sign] = AXES[arrow];
  const offset = (other: Placed) => minus(canvasBox(other), canvasBox(here));
  const distance = (other: Placed) =>
    Math.abs(offset(other)[axis]) + 2 * Math.abs(offset(other)[axis === "x" ? "y" : "x"]);
  const nearest = (found: Placed[]) => found.toSorted((a, b) => distance(a) - distance(b))[0]?.step.key;
  const ahead = [...state.placed.values()].filter((other) => offset(other)[axis] * sign > 0);
  return (
    nearest(
      linked(here, directionOf(state.flow) === "down" ? TURNED[arrow] : arrow).flatMap(
        (key) => state.placed.get(key) ?? [],
      ),
    ) ??
    nearest(ahead.filter((other) => containerOf(other) === containerOf(here))) ??
    nearest(ahead)
  );
}

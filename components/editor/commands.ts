import { exportFlow } from "./export-flow";
import { toastError } from "@/components/ui";
import { remove, selectedKeys, stepOf, type EditorSession, type EditorState } from "@/lib/editor";
import { markable, toggleDisabled, togglePinned } from "@/lib/editor/edits/marks";
import { moveBy } from "@/lib/editor/edits/move";
import { addNote, newNote } from "@/lib/editor/edits/notes";
import { allEdges, noteId } from "@/lib/editor/ids";
import { tidy } from "@/lib/editor/edits/auto-layout";
import { directionOf } from "@/lib/editor/layout/direction";
import { canvasBox, GRID } from "@/lib/editor/layout/geometry";
import { walk, type Arrow } from "@/lib/editor/layout/walk";
import type { RunMode } from "@/lib/flow/record";
import { nextPlacement } from "./add-kind";
import { copySelection, duplicateSelection } from "./clipboard";
import { canvasView, openDialog, usePanels } from "./panels";

export interface Command {
  label: string;
  /** In a menu, where it can say what it would do now. */
  labelNow?(state: EditorState): string;
  group: "Flow" | "Run" | "Steps" | "Canvas";
  /** Chords as `Kbd` writes them. The first is the one shown. */
  keys?: string[];
  /** Where its keys work, besides the canvas: in the inspector but not in its fields, or in fields too. */
  reach?: "panels" | "fields";
  /** It neither changes the flow nor runs it. */
  forViewers?: true;
  enabled?(state: EditorState): boolean;
  run(editor: EditorSession, state: EditorState, chord?: string): unknown;
}

const onlyKey = (state: EditorState) => (state.selected.size === 1 ? selectedKeys(state)[0] : undefined);
const hasOneStep = (state: EditorState) => onlyKey(state) !== undefined;
const hasSelection = ({ selected }: EditorState) => selected.size > 0;
const hasCopyable = (state: EditorState) => [...state.selected].some((id) => !id.startsWith("edge:"));
const isIdle = ({ run }: EditorState) => run?.status !== "running";

const runStep = (label: string, mode: RunMode): Command => ({
  label,
  group: "Run",
  enabled: (state) => isIdle(state) && hasOneStep(state),
  run(editor, state) {
    editor.open(onlyKey(state) ?? null);
    return editor.run({ mode, step: onlyKey(state) });
  },
});

const ARROWS = ["→", "←", "↓", "↑"];
const MOVES: Record<string, { direction: Arrow; x: number; y: number }> = {
  "→": { direction: "right", x: 2 * GRID, y: 0 },
  "←": { direction: "left", x: -2 * GRID, y: 0 },
  "↓": { direction: "down", x: 0, y: 2 * GRID },
  "↑": { direction: "up", x: 0, y: -2 * GRID },
};
const moveOf = (chord = "") => MOVES[chord.slice(-1)];

/** Everything that a key, a menu or the command palette can do. */
export const COMMANDS = {
  commands: {
    label: "Commands",
    group: "Flow",
    forViewers: true,
    keys: ["Mod+K"],
    reach: "fields",
    run: () => openDialog("commands"),
  },
  save: {
    label: "Save now",
    group: "Flow",
    keys: ["Mod+S"],
    reach: "fields",
    run: (editor) => editor.save().catch((error) => toastError("Not saved", error)),
  },
  undo: {
    label: "Undo",
    group: "Flow",
    keys: ["Mod+Z"],
    reach: "panels",
    enabled: ({ past }) => past.length > 0,
    run: (editor) => editor.undo(),
  },
  redo: {
    label: "Redo",
    group: "Flow",
    keys: ["Mod+Shift+Z", "Mod+Y"],
    reach: "panels",
    enabled: ({ future }) => future.length > 0,
    run: (editor) => editor.redo(),
  },
  settings: { label: "Flow settings", group: "Flow", forViewers: true, run: () => openDialog("settings") },
  export: {
    label: "Download the flow",
    group: "Flow",
    forViewers: true,
    run: (_editor, { flow }) => exportFlow(flow),
  },
  keys: {
    label: "Keyboard shortcuts",
    group: "Flow",
    forViewers: true,
    keys: ["?"],
    reach: "panels",
    run: () => openDialog("keys"),
  },

  run: {
    label: "Run the flow",
    group: "Run",
    keys: ["Mod+Enter"],
    reach: "fields",
    enabled: isIdle,
    run: (editor) => editor.run(),
  },
  runToHere: runStep("Run to here", "previous"),
  runAlone: runStep("Run this step alone", "node"),
  runWithLast: runStep("Test with last run", "last-run"),
  replay: { label: "Replay on recent runs", group: "Run", keys: ["R"], run: () => openDialog("replay") },
  tests: { label: "Run the tests", group: "Run", run: () => openDialog("tests") },
  stop: {
    label: "Stop the run",
    group: "Run",
    enabled: (state) => !isIdle(state),
    run: (editor) => editor.cancelRun(),
  },

  add: {
    label: "Add a step",
    group: "Steps",
    keys: ["N"],
    run(_editor, state) {
      const view = canvasView();
      const from = state.placed.get(onlyKey(state) ?? "");
      const box = from && canvasBox(from);
      if (view)
        usePanels.setState({
          picker: {
            placement: nextPlacement(state),
            at: view.toScreen(box ? { x: box.x + box.width, y: box.y } : view.spot()),
          },
        });
    },
  },
  open: {
    label: "Open",
    group: "Steps",
    forViewers: true,
    keys: ["Enter"],
    enabled: ({ selected }) => selected.size === 1 && ![...selected][0]?.startsWith("edge:"),
    run(editor, { selected: [id = ""], placed }) {
      if (!placed.has(id)) return usePanels.setState({ editingNote: id });
      editor.open(id);
      requestAnimationFrame(() => document.getElementById("inspector")?.focus());
    },
  },
  rename: {
    label: "Rename",
    group: "Steps",
    keys: ["F2"],
    reach: "panels",
    enabled: hasOneStep,
    run: (_editor, state) => usePanels.setState({ renaming: onlyKey(state) }),
  },
  connect: { label: "Connect to…", group: "Steps", keys: ["C"], enabled: hasOneStep, run: () => openDialog("connect") },
  pin: {
    label: "Pin or unpin the output",
    labelNow: (state) => (stepOf(state, onlyKey(state) ?? null)?.pinned ? "Unpin the output" : "Pin the output"),
    group: "Steps",
    keys: ["P"],
    enabled: (state) => markable(state).length > 0,
    run: (editor, state) => editor.edit((flow) => togglePinned(flow, markable(state), state.results)),
  },
  disable: {
    label: "Disable or enable",
    labelNow: (state) =>
      markable(state).length > 0 && markable(state).every((step) => step.disabled) ? "Enable" : "Disable",
    group: "Steps",
    keys: ["D"],
    enabled: (state) => markable(state).length > 0,
    run: (editor, state) => editor.edit((flow) => toggleDisabled(flow, markable(state))),
  },
  extract: {
    label: "Move to a sub-flow",
    group: "Steps",
    enabled: (state) => selectedKeys(state).length > 0,
    run: () => openDialog("subFlow"),
  },
  duplicate: { label: "Duplicate", group: "Steps", keys: ["Mod+D"], enabled: hasCopyable, run: duplicateSelection },
  copy: { label: "Copy", group: "Steps", forViewers: true, enabled: hasCopyable, run: copySelection },
  delete: {
    label: "Delete",
    group: "Steps",
    keys: ["Delete", "Backspace"],
    enabled: hasSelection,
    run: (editor, { selected }) => editor.edit((flow) => remove(flow, selected)),
  },

  selectAll: {
    label: "Select all",
    group: "Canvas",
    forViewers: true,
    keys: ["Mod+A"],
    run: (editor, { placed, flow }) => editor.select([...placed.keys(), ...(flow.notes ?? []).map(noteId)]),
  },
  walk: {
    label: "Walk the graph",
    group: "Canvas",
    forViewers: true,
    keys: ARROWS,
    run(editor, state, chord) {
      const next = walk(state, moveOf(chord)?.direction ?? "right");
      if (next === undefined) return;
      editor.select([next]);
      canvasView()?.reveal(next);
    },
  },
  nudge: {
    label: "Move the selection",
    group: "Canvas",
    keys: ARROWS.map((arrow) => `Shift+${arrow}`),
    enabled: hasSelection,
    run(editor, { selected }, chord) {
      const by = moveOf(chord);
      if (by) editor.edit((flow) => moveBy(flow, selected, by), { coalesce: "nudge" });
    },
  },
  back: {
    label: "Close or deselect",
    group: "Canvas",
    forViewers: true,
    keys: ["Escape"],
    reach: "panels",
    run(editor, { fullScreen, openKey }) {
      if (fullScreen) return editor.setFullScreen(false);
      if (openKey === null) editor.select([]);
      else editor.open(null);
      canvasView()?.focus();
    },
  },
  addNote: {
    label: "Add a note",
    group: "Canvas",
    keys: ["Shift+S"],
    run(editor, state) {
      const spot = canvasView()?.spot();
      if (!spot) return;
      const note = newNote(state.flow, spot);
      editor.edit((flow) => addNote(flow, note), { select: [noteId(note)] });
      usePanels.setState({ editingNote: noteId(note) });
    },
  },
  fit: { label: "Fit to view", group: "Canvas", forViewers: true, keys: ["1"], run: () => canvasView()?.fit() },
  tidy: {
    label: "Tidy up",
    group: "Canvas",
    keys: ["Shift+T"],
    run(editor) {
      editor.edit(tidy);
      canvasView()?.fit();
    },
  },
  turn: {
    label: "Lay out downwards or across",
    labelNow: ({ flow }) => (directionOf(flow) === "down" ? "Lay out across" : "Lay out downwards"),
    group: "Canvas",
    keys: ["Shift+L"],
    enabled: ({ flow }) => allEdges(flow).length > 0,
    run(editor) {
      editor.edit((flow) => tidy(flow, directionOf(flow) === "down" ? "right" : "down"));
      canvasView()?.fit();
    },
  },
} satisfies Record<string, Command>;

export const ALL_COMMANDS: Command[] = Object.values(COMMANDS);

export const isEnabled = (command: Command, state: EditorState): boolean =>
  (command.forViewers || !state.readOnly) && (command.enabled?.(state) ?? true);

export function runCommand(command: Command, editor: EditorSession, chord?: string): void {
  const state = editor.store.getState();
  if (isEnabled(command, state)) command.run(editor, state, chord);
}

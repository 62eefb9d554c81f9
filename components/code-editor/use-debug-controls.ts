import { useEffect, useEffectEvent } from "react";
import { readAt, type Read } from "@/lib/editor/debugger/path-at";
import { valueHovers } from "./services";
import type { Mounted } from "./use-annotations";
import { onLine } from "./use-debug-marks";

/** A line, and where on the page a panel about it should hang from. */
export interface LineSpot {
  line: number;
  left: number;
  top: number;
}

/** What the person can ask of the debugger from inside the code. */
export interface DebugControls {
  toggleBreakpoint(line: number): void;
  editCondition(spot: LineSpot): void;
  pickPass(spot: LineSpot): void;
  runTo(line: number): void;
  goToOrigin(read: Read): void;
  /** As code. Nothing while the script is not paused. */
  hover(read: Read): Promise<string | undefined>;
}

function attach({ monaco, editor, model }: Mounted, controls: () => DebugControls | undefined): () => void {
  const { KeyCode, KeyMod } = monaco;
  const cursor = () => editor.getPosition() ?? { lineNumber: 1, column: 1 };
  const isGutter = (type: unknown) => type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN;

  function spotOf(line: number, left?: number): LineSpot {
    const box = editor.getContainerDomNode().getBoundingClientRect();
    const start = editor.getScrolledVisiblePosition({ lineNumber: line, column: 1 });
    const top = editor.getBottomForLineNumber(line) - editor.getScrollTop();
    return { line, left: left ?? box.left + (start?.left ?? 0), top: box.top + top };
  }

  function goToOrigin() {
    const { lineNumber, column } = cursor();
    const text = model.getLineContent(lineNumber);
    const read = readAt(text, column - 1) ?? readAt(text, column - 2);
    if (read) controls()?.goToOrigin(read);
  }

  const actions: [label: string, key: number, run: (line: number) => void][] = [
    ["Toggle breakpoint", KeyCode.F9, (line) => controls()?.toggleBreakpoint(line)],
    ["Breakpoint with a condition", KeyMod.Shift | KeyCode.F9, (line) => controls()?.editCondition(spotOf(line))],
    ["Run to this line", KeyMod.CtrlCmd | KeyCode.F10, (line) => controls()?.runTo(line)],
    ["Pick a pass of this line", KeyMod.CtrlCmd | KeyCode.F9, (line) => controls()?.pickPass(spotOf(line))],
    ["Where did this come from", KeyMod.Shift | KeyCode.F12, goToOrigin],
  ];
  const hint = editor.createDecorationsCollection();
  /** The count of passes that the pointer went down on. */
  let pressed: LineSpot | undefined;
  const listeners = [
    ...actions.map(([label, key, run], order) =>
      editor.addAction({
        id: `runnel.debug.${order}`,
        label,
        keybindings: [key],
        contextMenuGroupId: "0_debug",
        contextMenuOrder: order,
        run: () => run(cursor().lineNumber),
      }),
    ),
    editor.onMouseMove(({ target: { type, position } }) =>
      hint.set(
        isGutter(type) && position ? [onLine(position.lineNumber, { glyphMarginClassName: "runnel-may-break" })] : [],
      ),
    ),
    editor.onMouseLeave(() => hint.clear()),
    editor.onMouseDown(({ target: { type, position, element }, event }) => {
      if (!position || !event.leftButton) return;
      if (isGutter(type)) controls()?.toggleBreakpoint(position.lineNumber);
      const isChip = element?.classList.contains("runnel-inline-pass");
      pressed = isChip ? spotOf(position.lineNumber, event.browserEvent.clientX - 24) : undefined;
    }),
    editor.onContextMenu(({ target: { type, position } }) => {
      if (position && isGutter(type)) controls()?.editCondition(spotOf(position.lineNumber));
    }),
    // On release, as the editor takes the focus on a press, which would close the panel.
    editor.onMouseUp(() => {
      if (pressed) controls()?.pickPass(pressed);
      pressed = undefined;
    }),
  ];
  valueHovers.set(model, async (read) => controls()?.hover(read));
  return () => {
    for (const listener of listeners) listener.dispose();
    valueHovers.delete(model);
  };
}

export function useDebugControls(mounted: Mounted | undefined, controls: DebugControls | undefined) {
  const latest = useEffectEvent(() => controls);
  const isWanted = controls !== undefined;
  useEffect(() => (mounted && isWanted ? attach(mounted, () => latest()) : undefined), [mounted, isWanted]);
}

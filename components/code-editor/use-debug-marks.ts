import type { editor } from "monaco-editor/editor";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Site } from "@/lib/script/probe";
import type { Mounted } from "./use-annotations";

/** What the debugger draws on the code. Each part is drawn again only when it is another object. */
export interface DebugMarks {
  /** `caller` is a frame further out than the statement that runs next. */
  paused?: { site: Site; kind: "next" | "thrown" | "caller"; sharesLine: boolean };
  /** Code that did not run. */
  dimmed?: readonly Site[];
  /** The lines that a slow preview is on. */
  busy?: readonly number[];
  /** The lines that no real input reaches. */
  unreached?: readonly number[];
  breakpoints: readonly { line: number; kind: "plain" | "conditional" | "idle" }[];
}

type Decoration = editor.IModelDeltaDecoration;

const rangeOfSite = ({ line, column, endLine, endColumn }: Site) => ({
  startLineNumber: line,
  startColumn: column,
  endLineNumber: endLine,
  endColumn,
});

export const onLine = (line: number, options: Decoration["options"]): Decoration => ({
  range: { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: 1 },
  options,
});

export function useDecorations<Part>(mounted: Mounted | undefined, part: Part, draw: (part: Part) => Decoration[]) {
  const drawn = useEffectEvent(draw);
  useEffect(() => {
    if (!mounted || mounted.model.isDisposed()) return;
    const decorations = mounted.editor.createDecorationsCollection(drawn(part));
    return () => decorations.clear();
  }, [mounted, part]);
}

export function useDebugMarks(mounted: Mounted | undefined, marks: DebugMarks | undefined) {
  const { paused, dimmed, busy, unreached, breakpoints } = marks ?? {};
  useDecorations(mounted, dimmed, (sites = []) =>
    sites.map((site) => ({
      range: rangeOfSite(site),
      options: {
        inlineClassName: "runnel-unrun",
        stickiness: mounted?.monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
      },
    })),
  );
  useDecorations(mounted, busy, (lines = []) =>
    lines.map((line) => onLine(line, { isWholeLine: true, className: "runnel-busy-line" })),
  );
  useDecorations(mounted, unreached, (lines = []) =>
    lines.map((line) =>
      onLine(line, {
        linesDecorationsClassName: "runnel-unreached",
        linesDecorationsTooltip: "No real input reaches this line",
      }),
    ),
  );
  useDecorations(mounted, breakpoints, (all = []) =>
    all.map(({ line, kind }) => onLine(line, { glyphMarginClassName: `runnel-breakpoint runnel-${kind}` })),
  );
  useDecorations(mounted, paused, (at) =>
    at
      ? [
          onLine(at.site.line, {
            isWholeLine: true,
            className: `runnel-paused-line runnel-${at.kind}`,
            marginClassName: `runnel-paused-margin runnel-${at.kind}`,
          }),
          ...(at.sharesLine
            ? [{ range: rangeOfSite(at.site), options: { inlineClassName: `runnel-paused-site runnel-${at.kind}` } }]
            : []),
        ]
      : [],
  );

  const shownVersion = useRef<number>(undefined);
  useEffect(() => {
    if (!mounted || !paused || mounted.model.isDisposed()) return;
    const [before, version] = [shownVersion.current, mounted.model.getVersionId()];
    shownVersion.current = version;
    // An edit moves the statement too, and the view then stays with the cursor.
    if (before !== undefined && before !== version && mounted.editor.hasTextFocus()) return;
    const { line } = paused.site;
    mounted.editor.revealLinesInCenterIfOutsideViewport(
      Math.max(1, line - 1),
      line + 2,
      mounted.monaco.editor.ScrollType.Immediate,
    );
  }, [mounted, paused]);
}

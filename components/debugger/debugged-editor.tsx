"use client";

import { useMemo, useState, type RefObject } from "react";
import {
  CodeEditor,
  type CodeEditorHandle,
  type CodeEditorProps,
  type DebugControls,
  type DebugMarks,
  type LineSpot,
} from "@/components/code-editor";
import { writePath } from "@/lib/editor/completion/notation";
import { pathOf } from "@/lib/editor/debugger/path-at";
import { linePasses } from "@/lib/editor/debugger/shown";
import { stringifyJson } from "@/lib/flow/json-text";
import { passesOf, siteOnLine } from "@/lib/trace/lines";
import { siteOf } from "@/lib/trace/trace";
import { goToOrigin, say } from "./commands";
import { ConditionPanel, PassPanel } from "./line-panels";
import { useDebugger, useDebugging } from "./use-debugging";

const HOVER_LINES = 24;
const HOVER_CHARACTERS = 2000;

interface DebuggedEditorProps extends CodeEditorProps {
  ref: RefObject<CodeEditorHandle | null>;
  /** The preview has gone on for too long since an edit for what it last gave to be drawn. */
  isOutdated: boolean;
  busyLines?: readonly number[];
  unreached?: readonly number[];
}

function useMarks(isOutdated: boolean): Omit<DebugMarks, "busy"> {
  const trace = useDebugger((state) => state.traced?.trace);
  const set = useDebugger((state) => state.breakpoints);
  const moment = useDebugger((state) => state.moment);
  const caller = useDebugger(({ state, frame }) => (frame > 0 ? state?.stack[frame]?.site : undefined));
  const paused = useMemo((): DebugMarks["paused"] => {
    const site = caller ?? (trace && siteOf(trace, moment ?? -1));
    if (!site || !trace) return undefined;
    const sharesLine = trace.sites.some(({ line, column }) => line === site.line && column !== site.column);
    return { site, sharesLine, kind: caller ? "caller" : moment === trace.thrownAt ? "thrown" : "next" };
  }, [trace, moment, caller]);
  // What lies past a cut may well have run.
  const unrun = useMemo(() => (trace?.cut ? [] : trace?.sites.filter((_, at) => !trace.counts[at])), [trace]);
  const breakpoints = useMemo(
    (): DebugMarks["breakpoints"] =>
      set.map(({ line, condition }) => ({
        line,
        kind: trace && siteOnLine(trace, line) === undefined ? "idle" : condition ? "conditional" : "plain",
      })),
    [trace, set],
  );
  return { paused, breakpoints, dimmed: isOutdated ? undefined : unrun };
}

/** The code of a script step, with all that the debugger draws on it and takes from it. */
export function DebuggedEditor({ isOutdated, busyLines, unreached, ...props }: DebuggedEditorProps) {
  const debugging = useDebugging();
  const trace = useDebugger((state) => state.traced?.trace);
  const moment = useDebugger((state) => state.moment);
  const valuesThen = useDebugger((state) => state.state?.values);
  const marks = useMarks(isOutdated);
  const [panel, setPanel] = useState<{ kind: "condition" | "pass"; spot: LineSpot }>();
  const values = isOutdated ? undefined : (valuesThen ?? props.inlineValues);
  const passes = useMemo(() => trace && values && linePasses(trace, values, moment), [trace, values, moment]);
  // On its way to the throw, the failing line has values like any other.
  const isBeforeThrow = moment !== undefined && trace?.thrownAt !== undefined && moment !== trace.thrownAt;

  const passesOn = (line: number) => {
    const moments = trace ? passesOf(trace, line) : [];
    if (moments.length === 0) say(`Line ${line} did not run`);
    return moments;
  };

  const controls: DebugControls = {
    toggleBreakpoint: (line) =>
      debugging.setBreakpoint(line, marks.breakpoints.some((one) => one.line === line) ? null : {}),
    editCondition: (spot) => setPanel({ kind: "condition", spot }),
    pickPass: (spot) => passesOn(spot.line).length > 0 && setPanel({ kind: "pass", spot }),
    runTo(line) {
      const moments = passesOn(line);
      const next = moments.find((at) => at > (moment ?? -1)) ?? moments.at(-1);
      if (next !== undefined) debugging.goTo(next);
    },
    async goToOrigin(read) {
      // The question is then about the value as this script leaves it.
      if (moment === undefined && trace) debugging.goTo(trace.thrownAt ?? trace.length - 1);
      const path = await pathOf(read, debugging.look);
      if (path) await goToOrigin(debugging, path, writePath(path, props.language));
    },
    async hover(read) {
      const path = moment === undefined ? undefined : await pathOf(read, debugging.look);
      const { value } = path ? await debugging.look(path) : {};
      if (!path || !value) return undefined;
      const name = writePath(path, props.language);
      if (typeof value.json !== "object" || value.json === null) return `${name} = ${value.text}`;
      const whole = stringifyJson(value.json, 2);
      const start = whole.slice(0, HOVER_CHARACTERS).split("\n", HOVER_LINES).join("\n");
      return `${name} = ${start}${start === whole ? "" : "\n…"}`;
    },
  };

  const panelProps = panel && {
    spot: panel.spot,
    onClose: () => setPanel(undefined),
    onReturn: () => props.ref.current?.focus(),
  };
  return (
    <>
      <CodeEditor
        {...props}
        inlineValues={values}
        debug={{ marks: { ...marks, busy: busyLines, unreached }, controls, passes, quietErrors: isBeforeThrow }}
      />
      {panelProps &&
        (panel.kind === "condition" ? (
          <ConditionPanel {...panelProps} />
        ) : (
          <PassPanel {...panelProps} shown={passes?.find(({ line }) => line === panel.spot.line)?.pass} />
        ))}
    </>
  );
}

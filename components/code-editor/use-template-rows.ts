import { useEffect, useMemo, useState } from "react";
import type { Suggestion } from "@/lib/editor/completion/suggestion";
import { completeTemplate, completeTemplateFully, matchingRows, needsScript } from "@/lib/editor/completion/template";
import type { ScopeName } from "@/lib/editor/shapes/shape";
import { completeScript } from "./services";

export interface Caret {
  offset: number;
  /** The list was asked for, and not opened by typing. */
  isAsked: boolean;
}

const isInWord = (before: string) => /(?:(?<![\d.])[\p{ID_Start}_$][\p{ID_Continue}$]*|\.|\[["'])$/u.test(before);

/** The rows for a text field. Those of a path are there at once, and those of JavaScript when the service has answered. */
export function useTemplateRows(text: string, caret: Caret | undefined, names: readonly ScopeName[]): Suggestion[] {
  const { offset, isAsked } = caret ?? {};
  const [answer, setAnswer] = useState<{ text: string; offset: number; rows: Suggestion[] }>();
  useEffect(() => {
    if (offset === undefined || !needsScript(text, offset, names)) return;
    if (!isAsked && !isInWord(text.slice(Math.max(0, offset - 100), offset))) return;
    let isWanted = true;
    void completeTemplateFully(text, offset, names, completeScript).then(
      (rows) => isWanted && setAnswer({ text, offset, rows }),
    );
    return () => void (isWanted = false);
  }, [text, offset, isAsked, names]);

  return useMemo(() => {
    if (offset === undefined) return [];
    const isAnswered = answer?.text === text && answer.offset === offset;
    if (isAnswered) return matchingRows(answer.rows, text, offset);
    // While the same word is typed on, the last answer holds, and the list does not blink.
    const typedOn = answer && text.startsWith(answer.text.slice(0, answer.offset)) && text.slice(answer.offset, offset);
    const rows =
      answer && typedOn && /^[\p{ID_Continue}$]+$/u.test(typedOn)
        ? answer.rows.map((row) => ({ ...row, to: row.to + text.length - answer.text.length }))
        : completeTemplate(text, offset, names);
    return matchingRows(rows, text, offset);
  }, [text, offset, names, answer]);
}

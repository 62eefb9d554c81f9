import { useState } from "react";
import { readDraft, writeDraft } from "@/components/code-editor";
import type { Json } from "@/lib/flow/json";
import { parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";

/** What a script or a tool is tested on. This browser keeps it. */
export function useMockInput(id: string, initial?: Json) {
  const keptAs = `mock/${id}`;
  const [value, setValue] = useState(() => {
    const kept = readDraft(keptAs);
    return kept === undefined ? initial : parseJsonOrText(kept);
  });
  function onChange(next: Json | undefined) {
    setValue(next);
    writeDraft(keptAs, next === undefined ? undefined : stringifyJson(next));
  }
  return { value, onChange, draftId: `${keptAs}/text` };
}

import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import type { SavedCode } from "@/lib/sdk";
import { flowAsValue, type StepChange } from "./changes";

export interface CodeChange extends Pick<SavedCode, "kind" | "id" | "name">, Pick<StepChange, "change"> {
  before: Json;
  after: Json;
}

function valueOf(code: SavedCode | undefined): Json {
  if (!code?.content) return {};
  return code.kind === "tool" ? flowAsValue(code.content as Flow) : code.content;
}

/** How the saved scripts and tools of two versions differ. */
export function codeChanges(before: SavedCode[], after: SavedCode[]): CodeChange[] {
  // A step names a tool, so one that was made anew under that name is the same tool.
  const byHandle = (list: SavedCode[]) => new Map(list.map((one) => [one.kind === "tool" ? one.name : one.id, one]));
  const [old, next] = [byHandle(before), byHandle(after)];
  return [...new Map([...old, ...next])].flatMap(([handle, { kind, id, name }]): CodeChange[] => {
    const sides = { before: valueOf(old.get(handle)), after: valueOf(next.get(handle)) };
    const change = !old.has(handle) ? "added" : next.has(handle) ? "changed" : "removed";
    return jsonEqual(sides.before, sides.after) ? [] : [{ kind, id, name, change, ...sides }];
  });
}

import type { Path } from "@/lib/flow/json";
import type { Evaluation } from "@/lib/script/probe";

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const MEMBER = String.raw`(?:\?|!)?\.(${NAME})|(?:\?\.)?\[\s*(?:(\d+)|"([^"\\]*)"|'([^'\\]*)'|(${NAME}))\s*\]`;
// After a dot, a name is a member of something that only running code could give. A spread's dots do not count.
const START = new RegExp(String.raw`(?<![\p{ID_Continue}$]|(?<!\.\.)\.)${NAME}`, "gu");

/** A variable or a member of one, as a line of code reads it. A `name` is a variable that holds the key. */
export interface Read {
  keys: (string | number | { name: string })[];
  from: number;
  to: number;
}

/** What is read at an offset of a line, up to the member that the offset is in. */
export function readAt(line: string, offset: number): Read | undefined {
  let found: Read | undefined;
  for (const { 0: name, index: from } of line.matchAll(START)) {
    if (from > offset) break;
    const read: Read = { keys: [name], from, to: from + name.length };
    const member = new RegExp(MEMBER, "uy");
    let isQuoted = false;
    while (read.to <= offset) {
      member.lastIndex = read.to;
      const [text, field, index, double, single, variable] = member.exec(line) ?? [];
      if (text === undefined) break;
      isQuoted = (double ?? single) !== undefined;
      read.keys.push(variable ? { name: variable } : (field ?? double ?? single ?? Number(index)));
      read.to += text.length;
    }
    if (offset < read.to) found = read;
    // The words of a quoted key are not variables.
    if (offset < read.to && isQuoted) break;
  }
  return found;
}

/** Nothing, if a variable that should hold a key holds something else. */
export async function pathOf({ keys }: Read, look: (path: Path) => Promise<Evaluation>): Promise<Path | undefined> {
  const path = [];
  for (const key of keys) {
    const held = typeof key === "object" ? (await look([key.name])).value?.json : key;
    if (typeof held !== "string" && typeof held !== "number") return undefined;
    path.push(held);
  }
  return path;
}

import type { Json } from "@/lib/flow/json";
import { shownChildren, type Branches } from "./search";
import { childOf, isContainer, sizeOf, type Key } from "./values";

export interface JsonLine {
  depth: number;
  name?: string;
  /** A value with nothing inside it. Other lines have only `punctuation`. */
  value?: Json;
  punctuation: string;
}

/** The lines of indented JSON, made only as far as they are read. */
export function* jsonLines(value: Json, branches?: Branches, depth = 0, key?: Key, comma = ""): Generator<JsonLine> {
  const name = typeof key === "string" ? key : undefined;
  if (!isContainer(value) || sizeOf(value) === 0) return yield { depth, name, value, punctuation: comma };
  yield { depth, name, punctuation: Array.isArray(value) ? "[" : "{" };
  let left = branches?.size ?? sizeOf(value);
  for (const [child, below] of shownChildren(value, branches))
    yield* jsonLines(childOf(value, child), below, depth + 1, child, --left > 0 ? "," : "");
  yield { depth, punctuation: (Array.isArray(value) ? "]" : "}") + comma };
}

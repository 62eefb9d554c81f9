import type { AnyNode } from "acorn";
import type MagicString from "magic-string";

/** Wraps a node's text. Wrap inner nodes first, as each wrapping goes around those before it. */
export function surround(
  text: MagicString,
  { start, end }: Pick<AnyNode, "start" | "end">,
  open: string,
  close: string,
) {
  text.prependRight(start, open).appendLeft(end, close);
}

// Parses JSON from outside without holding up the thread. A long text is cut at commas. Each slice is made whole by
// reopening and closing the lists and objects around it, and what it holds is added to what the earlier ones gave.
import type { Json } from "./json";
import { Char } from "./json-chars";
import { DEFERRED_FROM_LENGTH, parseWhenRead } from "./json-outline";
import { endOfString, JsonTextError, keepOrigin, newMark, parseScanned, scan } from "./json-text";
import type { JsonLimits } from "./limits";

/** About 20 ms of parsing. */
const VALUES_A_SLICE = 200_000;

/** A list or object that is open. An object's latest key lies between `keyAt` and `colonAt`. */
interface Open {
  isList: boolean;
  keyAt: number;
  colonAt: number;
}

type Container = Json[] | Record<string, Json>;

/** Goes on from a cut to the next, and keeps `open` up to date. Gives the text's length when there is none. */
function nextCut(text: string, from: number, open: Open[], valuesASlice: number): number {
  let values = 0;
  let stringAt = 0;
  let isJustOpened = false;
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= Char.Space) continue;
    if (code === Char.Quote) {
      stringAt = at;
      at = endOfString(text, at);
    } else if (code === Char.Comma) {
      // A cut in `[,` would hide that fault.
      if (++values > valuesASlice && open.length > 0 && !isJustOpened) return at;
    } else if (code === Char.Colon) {
      const top = open.at(-1);
      if (top) [top.keyAt, top.colonAt] = [stringAt, at];
    } else if (code === Char.CloseBracket || code === Char.CloseBrace) open.pop();
    isJustOpened = code === Char.OpenBracket || code === Char.OpenBrace;
    if (!isJustOpened) continue;
    values++;
    open.push({ isList: code === Char.OpenBracket, keyAt: 0, colonAt: 0 });
  }
  return text.length;
}

/** The first member of each reopened container stands for the one that was open inside it. */
function addSlice(slice: Json, containers: Container[], mark: string): void {
  let part = slice;
  for (const container of containers) {
    if (Array.isArray(container)) {
      const items = part as Json[];
      for (let at = 1; at < items.length; at++) container.push(items[at] as Json);
      part = items[0] as Json;
      continue;
    }
    const fields = part as Record<string, Json>;
    // Assigning `__proto__` would set no field.
    for (const [key, value] of Object.entries(fields))
      if (key !== mark)
        Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
    part = fields[mark] as Json;
  }
}

function openContainers(root: Json, open: Open[], text: string): Container[] {
  const containers = [root as Container];
  for (const { keyAt, colonAt } of open.slice(0, -1)) {
    const outer = containers.at(-1) as Container;
    const inner = Array.isArray(outer) ? outer.at(-1) : outer[JSON.parse(text.slice(keyAt, colonAt)) as string];
    containers.push(inner as Container);
  }
  return containers;
}

async function parseLong(text: string, parse: (slice: string) => Json, valuesASlice: number): Promise<Json> {
  const mark = newMark();
  const open: Open[] = [];
  let root: Json = null;
  let containers: Container[] = [];
  for (let from = 0; ;) {
    await new Promise((resolve) => setTimeout(resolve));
    const head = from === 0 ? "" : `${open.map(({ isList }) => (isList ? "[" : `{"${mark}":`)).join("")}0`;
    const to = nextCut(text, from, open, valuesASlice);
    const isLast = to === text.length;
    const tail = isLast ? [] : open.map(({ isList }) => (isList ? "]" : "}")).reverse();
    try {
      const slice = parse(head + text.slice(from, to) + tail.join(""));
      if (from === 0) root = slice;
      else addSlice(slice, containers, mark);
    } catch (error) {
      if (!(error instanceof JsonTextError)) throw error;
      throw new JsonTextError(error.reason, error.problem, text, Math.min(to, from + error.offset - head.length));
    }
    if (isLast) return root;
    containers = openContainers(root, open, text);
    from = to;
  }
}

/** Gives what `parseJson` does, and fails as it does. `keepsText` is for a value that will never be changed. */
export async function parseInSlices(
  text: string,
  { jsonDepth, jsonValues }: JsonLimits,
  { keepsText = false, valuesASlice = VALUES_A_SLICE } = {},
): Promise<Json> {
  const mayDefer = keepsText && text.length >= DEFERRED_FROM_LENGTH;
  const deferred = mayDefer && parseWhenRead(text, jsonDepth, Math.min(jsonValues, valuesASlice));
  if (deferred) return deferred;
  const found = scan(text, jsonDepth, jsonValues);
  const parse = (slice: string) => parseScanned(slice, found);
  const value = found.values > valuesASlice ? await parseLong(text, parse, valuesASlice) : parse(text);
  return keepsText ? keepOrigin(value, text, found) : value;
}

// How a run becomes rows. Its detail is a document, as value-table.ts writes them.
import type { Json, JsonObject } from "@/lib/flow/json";
import { parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";
import type { InputCtx } from "@/lib/flow/schema";
import type { RunSteps } from "@/lib/sdk";
import { CALLS_PART, swapSteps, withoutPasses, type PlacedCalls } from "./pass-packing";
import { HEAD_CHARS, type ReadPart } from "./run-parts";
import { hashOf, parseStored } from "./stored-json";
import { createValueTable, swapFields, unpack, type Part, type Swap } from "./value-table";

export interface RunContent {
  ctx: InputCtx;
  output: Json;
  state: JsonObject;
  steps: RunSteps;
  /** Of a failed run: what its journal holds that its records do not. */
  leftOver?: Json;
}

/** A webhook's body is also the trigger's output, so the fields of `event` are values of their own. */
const swapCtx = ({ event, ...rest }: InputCtx, swap: Swap): InputCtx => ({
  ...swapFields(rest as JsonObject, swap),
  ...(event && { event: swapFields(event, swap) }),
});

function swapContent({ ctx, output, state, steps }: RunContent, swap: Swap): RunContent {
  return {
    ctx: swapCtx(ctx, swap),
    output: swap(output),
    state: swapFields(state, swap),
    steps: swapSteps(steps, swap),
  };
}

export const LEFT_OVER_PART = "left-over";

/** Numbers a run's large texts. Only those of one length need a hash to tell them apart. */
function createNumbering(): (text: string) => string {
  const firstOfLength = new Map<number, string>();
  const numbers = new Map<string, string>();
  return (text) => {
    if (!firstOfLength.has(text.length)) firstOfLength.set(text.length, text);
    const hash = firstOfLength.get(text.length) === text ? `${text.length}` : hashOf(text);
    if (!numbers.has(hash)) numbers.set(hash, `${numbers.size}`);
    return numbers.get(hash) as string;
  };
}

/** A run that `isWrittenOnce` need not name its values as its other writes do, which spares it their hashes. */
export function packRun(content: RunContent, isWrittenOnce: boolean): { detail: string; parts: Part[] } {
  const parts: Part[] = [];
  const addPart = (part: Part) => void parts.push(part);
  const openDocument = createValueTable(addPart, isWrittenOnce ? createNumbering() : hashOf);
  const calls: PlacedCalls = [];
  const steps = withoutPasses({ openDocument, addPart }, content.steps, [], calls);
  if (calls.length > 0) addPart({ name: CALLS_PART, text: stringifyJson(calls) });
  if (content.leftOver) addPart({ name: LEFT_OVER_PART, text: stringifyJson(content.leftOver) });
  const { swap, close } = openDocument();
  return { detail: close(swapContent({ ...content, steps }, swap)), parts };
}

/** Only what a run was started on. A value whose text `readHead` has cut short is given as that text. */
export function unpackCtx(detail: string, readHead: (name: string) => Promise<string>): Promise<InputCtx> {
  const { values, body } = parseStored<{ values: Json[]; body: RunContent }>(detail);
  const { state, steps, last_output, item, selection, ...ctx } = body.ctx;
  return unpack(ctx, values, swapCtx, async (name) => {
    const head = await readHead(name);
    return head.length >= HEAD_CHARS ? head : parseJsonOrText(head, Infinity);
  });
}

export function unpackRun(detail: string, read: ReadPart): Promise<RunContent> {
  const { values, body } = parseStored<{ values: Json[]; body: RunContent }>(detail);
  return unpack(body, values, swapContent, async (name) => parseStored((await read(name)) ?? "null"));
}

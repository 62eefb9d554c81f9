// A journal's rows. Each is one record or one note, and is appended without rewriting any other. Their large values are
// parts of the run, which its history names too.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Json } from "@/lib/flow/json";
import { keepOrigin, parseScanned, scan, stringifyJson } from "@/lib/flow/json-text";
import type { PassRecord, StepRecord } from "@/lib/flow/record";
import type { JournalEntry } from "../db";
import type { Packer } from "../db/pass-packing";
import type { ReadPart } from "../db/run-parts";
import { parseStored } from "../db/stored-json";
import { createValueTable, swapCarried, swapRecord, unpack, type Part, type Swap } from "../db/value-table";

/** A run outlives upgrades, so every row says how it is written. One that does not is in format 1. */
export const JOURNAL_FORMAT = 2;
const ROWS_A_TURN = 2000;

/** A finished call's answer, or a decision. Without `value`, it was too large to keep. */
export type Note = { place: string; value?: Json };

/** What an earlier process or run has done. A record is read when it is asked for, so that they need not all fit in memory. */
export interface Earlier {
  /** Of the steps that it did not finish. */
  notes: Map<string, Note>;
  find(place: string): Promise<StepRecord | undefined> | undefined;
  /** How many passes it had begun. `loopTry` is a loop's place and its try. */
  passesBegun(loopTry: string): number | Promise<number>;
}

/** In a loop's passes, a step that has a row of its own is named by its place. */
interface Written extends Omit<StepRecord, "passes"> {
  passes?: (Omit<PassRecord, "steps"> & { steps: Record<string, string | Written> })[];
  /** In format 1: the place of a record with the same output. */
  sameOutputAs?: string;
}

type Row = { format: number; values: Json[]; body: { record: Written } | { note: Note } };

const mapValues = <From, To>(object: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const swapNote = ({ place, value }: Note, swap: Swap): Note =>
  value === undefined ? { place } : { place, value: swap(value) };

const swapWritten = (record: Written, swap: Swap): Written => ({
  ...swapRecord(record, swap),
  ...(record.passes && {
    passes: record.passes.map(({ index, steps, carried }) => ({
      index,
      steps: mapValues(steps, (step) => (typeof step === "string" ? step : swapWritten(step, swap))),
      ...swapCarried(carried, swap),
    })),
  }),
});

export function assertReadable(format: number): void {
  if (format > JOURNAL_FORMAT)
    throw new Error(
      `A run's journal is in format ${format}, and this version of Runnel reads up to ${JOURNAL_FORMAT}.`,
    );
}

/** The place of each record that has a row. */
const places = new WeakMap<StepRecord, string>();

const shorten = ({ passes, ...record }: StepRecord): Written => ({
  ...record,
  passes: passes?.map((pass) => ({
    ...pass,
    steps: mapValues(pass.steps, (step) => places.get(step) ?? shorten(step)),
  })),
});

/** A note's row that names no part, and so can be written apart from the rest of the journal. */
export const wholeNoteRow = (id: string, place: string, value: Json): JournalEntry => ({
  place: id,
  text: stringifyJson({ format: JOURNAL_FORMAT, values: [value], body: { note: { place, value: 0 } } } satisfies Row),
});

export function createJournalWriter() {
  const parts: Part[] = [];
  const addPart = (part: Part) => void parts.push(part);
  const packer: Packer = { openDocument: createValueTable(addPart), addPart };

  function rowOf(place: string, build: (swap: Swap) => Row["body"]): JournalEntry {
    const { swap, close } = packer.openDocument();
    return { place, text: close(build(swap), JOURNAL_FORMAT) };
  }

  return {
    packer,
    takeParts: () => parts.splice(0),
    noteRow: (id: string, note: Note) => rowOf(id, (swap) => ({ note: swapNote(note, swap) })),
    recordRow(place: string, record: StepRecord): JournalEntry {
      places.set(record, place);
      return rowOf(place, (swap) => ({ record: swapWritten(shorten(record), swap) }));
    },
  };
}

function recordReader(texts: Map<string, string>, readValue: (name: string, isInLoop: boolean) => Promise<Json>) {
  async function restore({ sameOutputAs, passes, ...record }: Written): Promise<StepRecord> {
    if (sameOutputAs !== undefined) record.output = (await recordAt(sameOutputAs)).output;
    if (!passes) return record;
    const restored: PassRecord[] = [];
    for (const pass of passes) {
      const steps: [string, StepRecord][] = [];
      for (const [key, step] of Object.entries(pass.steps))
        steps.push([key, await (typeof step === "string" ? recordAt(step) : restore(step))]);
      restored.push({ ...pass, steps: Object.fromEntries(steps) });
    }
    return { ...record, passes: restored };
  }

  async function recordAt(place: string): Promise<StepRecord> {
    const row = parseStored<{ format: number; values: Json[]; body: { record: Written } } | Written>(
      texts.get(place) as string,
    );
    const read = (name: string) => readValue(name, place.includes("/"));
    const record = await restore("format" in row ? await unpack(row.body.record, row.values, swapWritten, read) : row);
    places.set(record, place);
    return record;
  }
  return recordAt;
}

/** Also gives how long the run had been going when it stopped. Gives nothing for a run that had done nothing. */
export async function readJournal(
  entries: JournalEntry[],
  readPart: ReadPart,
): Promise<(Earlier & { elapsedMs: number }) | undefined> {
  if (entries.length === 0) return undefined;
  // The records outside loops stay in memory anyway, and often pass on one value.
  const outsideLoops = new Map<string, Json>();
  async function readValue(name: string, isInLoop: boolean): Promise<Json> {
    if (outsideLoops.has(name)) return outsideLoops.get(name) as Json;
    const text = await readPart(name);
    if (text === undefined) throw new Error(`A run's journal names ${name}, which is not stored.`);
    const scanned = scan(text, Infinity);
    // With its own text it gets the same name when it is written again.
    const value = keepOrigin(parseScanned(text, scanned), text, scanned);
    if (!isInLoop) outsideLoops.set(name, value);
    return value;
  }

  const records = new Map<string, string>();
  const finished = new Set<string>();
  const noteRows: [id: string, note: Note, values: Json[]][] = [];
  const begun = new Map<string, number>();
  let elapsedMs = 0;
  for (const [at, { place, text }] of entries.entries()) {
    if (at % ROWS_A_TURN === ROWS_A_TURN - 1) await nextTurn();
    for (const { 1: pass, index } of place.matchAll(/\.(\d+)\//g)) {
      const loopTry = place.slice(0, index);
      begun.set(loopTry, Math.max(begun.get(loopTry) ?? 0, Number(pass) + 1));
    }
    const row = parseStored<Row | Written>(text);
    const { format, values, body }: Row = "format" in row ? row : { format: 1, values: [], body: { record: row } };
    assertReadable(format);
    if ("note" in body) noteRows.push([place, body.note, values]);
    else {
      records.set(place, text);
      if (body.record.port !== undefined) finished.add(place);
      elapsedMs = Math.max(elapsedMs, (body.record.startedAtMs ?? 0) + body.record.stats.wallTimeMs);
    }
  }

  const notes = new Map<string, Note>();
  for (const [id, note, values] of noteRows)
    if (!finished.has(note.place)) notes.set(id, await unpack(note, values, swapNote, (name) => readValue(name, true)));
  const recordAt = recordReader(records, readValue);
  return {
    elapsedMs,
    notes,
    find: (place) => (records.has(place) ? recordAt(place) : undefined),
    passesBegun: (loopTry) => begun.get(loopTry) ?? 0,
  };
}

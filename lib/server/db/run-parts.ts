// What a run stores outside its row. A run that has not ended adds these as it goes, a little in each commit.
import { setImmediate as nextTurn } from "node:timers/promises";
import { FENCE, isSealed, type Concealer, type Hide } from "./concealer";
import type { Driver } from "./connect";
import type { Prisma } from "./generated/client";
import { batchesOf, ROWS_A_STATEMENT } from "./insert-rows";
import { fromPieces, PIECE_PREFIX, toPieces } from "./pieces";
import { VALUE_PREFIX, type Part } from "./value-table";

export interface PartWriting {
  runId: string;
  holder: string;
  hide: Hide;
  /** Store large values in pieces, so that one which grows from pass to pass costs only what it gains. */
  inPieces: boolean;
}

export const HEAD_CHARS = 2 ** 19;

/** Gives the text of one of a run's parts, if it has that one. */
export type ReadPart = (name: string) => Promise<string | undefined>;

export function createPartStore({ prisma, addParts }: Driver, { reveal, valuesIn }: Concealer) {
  async function inBatches<Row>(names: string[], find: (names: string[]) => Promise<Row[]>): Promise<Row[]> {
    const rows: Row[] = [];
    for (let at = 0; at < names.length; at += ROWS_A_STATEMENT)
      rows.push(...(await find(names.slice(at, at + ROWS_A_STATEMENT))));
    return rows;
  }

  async function readPieces(runId: string, names: string[]): Promise<string[]> {
    const rows = await inBatches([...new Set(names)], (some) =>
      prisma.runPart.findMany({ where: { runId, name: { in: some } }, select: { name: true, text: true } }),
    );
    const texts = new Map(rows.map(({ name, text }) => [name, text]));
    if (!names.every((name) => texts.has(name))) throw new Error(`Run ${runId} was deleted while it was read.`);
    return names.map((name) => texts.get(name) as string);
  }

  /** A value is named by its content, so one that is there is the same. */
  async function withoutStoredValues(runId: string, parts: Part[]): Promise<Part[]> {
    const values = parts.flatMap(({ name }) => (name.startsWith(VALUE_PREFIX) ? name : []));
    const rows = await inBatches(values, (some) =>
      prisma.runPart.findMany({ where: { runId, name: { in: some } }, select: { name: true } }),
    );
    const stored = new Set(rows.map(({ name }) => name));
    return parts.filter(({ name }) => !stored.has(name));
  }

  // Hiding comes first, since a cut may fall inside a credential.
  function* rowsOf(parts: Part[], { hide, inPieces }: PartWriting): Generator<Part> {
    for (const { name, text } of parts) {
      if (inPieces && name.startsWith(VALUE_PREFIX)) yield* toPieces(name, hide(text));
      else yield { name, text: hide(text) };
    }
  }

  async function readStored(projectId: string, runId: string, name: string): Promise<string | undefined> {
    // SQLite answers without leaving the thread, so reading many parts would hold up all else.
    await nextTurn();
    const part = await prisma.runPart.findUnique({ where: { runId_name: { runId, name }, projectId } });
    return part ? fromPieces(part.text, (names) => readPieces(runId, names)) : undefined;
  }

  return {
    readerOf:
      (projectId: string, runId: string): ReadPart =>
      async (name) => {
        const stored = await readStored(projectId, runId, name);
        return stored && reveal(stored);
      },

    /** The part's text, or if that is long, at least its first `HEAD_CHARS`. */
    async readHead(runId: string, name: string): Promise<string> {
      const [part] = await prisma.$queryRaw<{ text: string }[]>`
        SELECT substr("text", 1, CAST(${HEAD_CHARS} AS INTEGER)) AS "text" FROM "RunPart" WHERE "runId" = ${runId} AND "name" = ${name}`;
      return reveal(await fromPieces(part?.text ?? "null", (names) => readPieces(runId, names.slice(0, 256))));
    },

    /** A run is sealed with one key, so its first sealed part tells. */
    async isKeyLost(projectId: string, runId: string): Promise<boolean> {
      const namesOf = (where: Prisma.RunPartWhereInput, take?: number) =>
        prisma.runPart.findMany({ where: { runId, projectId, ...where }, select: { name: true }, take });
      if ((await namesOf({ text: { startsWith: FENCE } }, 1)).length === 0) return false;
      for (const { name } of await namesOf({ NOT: { name: { startsWith: PIECE_PREFIX } } })) {
        const stored = (await readStored(projectId, runId, name)) ?? "";
        if (isSealed(stored)) return !valuesIn(stored);
      }
      return false;
    },

    /** Writes nothing for a process that has lost the run. The write that names these parts is the one to wait for the disk. */
    async add(parts: Part[], writing: PartWriting): Promise<void> {
      const { runId, holder } = writing;
      for (const batch of batchesOf(rowsOf(await withoutStoredValues(runId, parts), writing))) {
        await addParts(runId, holder, batch);
        await nextTurn();
      }
    },
  };
}

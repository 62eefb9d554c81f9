// The sessions of Agent steps.
import { stringifyJson } from "@/lib/flow/json-text";
import type { Memory } from "@/lib/steps/agent/actions";
import type { Concealer } from "./concealer";
import type { Driver } from "./connect";
import { parseStored } from "./stored-json";

const MAX_MEMORIES = 20;
/** Of a prompt or a reply, and of a whole history. */
const MAX_LENGTH = { one: 20_000, all: 100_000 };

const shorten = (text: string) =>
  text.length > MAX_LENGTH.one ? `${text.slice(0, MAX_LENGTH.one).replace(/\p{Surrogate}$/u, "")} [cut off]` : text;

interface Place {
  id: string;
  session: string;
  projectId: string;
  flowId: string | null;
}

export const createMemoryStore = ({ prisma, write, transaction }: Driver, { hiderFor, reveal }: Concealer) => ({
  /** The latest that fit, oldest first. */
  async read(session: string): Promise<Memory[]> {
    const rows = await prisma.memory.findMany({ where: { session }, orderBy: { atMs: "desc" }, take: MAX_MEMORIES });
    let length = 0;
    return rows
      .map(({ text }) => parseStored<Memory>(reveal(text)))
      .filter(({ prompt, reply }) => (length += prompt.length + reply.length) <= MAX_LENGTH.all)
      .reverse();
  },

  async add(place: Place, { prompt, reply }: Memory): Promise<void> {
    const { id, session } = place;
    const hide = await hiderFor(place.projectId, {});
    const text = hide(stringifyJson({ prompt: shorten(prompt), reply: shorten(reply) }));
    await transaction(
      async (db) => {
        const rows = await db.memory.findMany({ where: { session }, orderBy: { atMs: "desc" }, omit: { text: true } });
        if (rows.some((row) => row.id === id)) return;
        // Later than the last, whatever the clocks say.
        const atMs = Math.max(Date.now(), Number(rows[0]?.atMs ?? 0) + 1);
        await db.memory.createMany({ data: { ...place, atMs, text } });
        const old = rows.slice(MAX_MEMORIES - 1).map((row) => row.id);
        if (old.length > 0) await db.memory.deleteMany({ where: { id: { in: old } } });
      },
      { mayLag: true },
    );
  },

  prune: (projectId: string, before: Date) =>
    write((db) => db.memory.deleteMany({ where: { projectId, atMs: { lt: before.getTime() } } }), { mayLag: true }),
});

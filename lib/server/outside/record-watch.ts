import { jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { MEGABYTE } from "@/lib/flow/limits";
import type { Witness } from "../project/collections/records";
import type { CallNotes, NamedNote } from "./performer";
import { Reads } from "./reads";

const MAX_HELD_BYTES = 32 * MEGABYTE;

const conflict = (name: string, id: string, what: string) =>
  new Error(
    `Conflict: another run has changed ${what} of the record ${id} in "${name}" since this script read it, so nothing was written. ` +
      "Update with {if: …} to write only while the record is as you expect, or count with store.increment.",
  );

/** The records as one script knows them, so that it never overwrites a change that it has not seen. */
export class RecordWatch {
  /** By id. Past the limit only `updatedAt` is held, and a change of any field counts. */
  readonly #known = new Map<string, JsonObject | string>();
  #heldBytes = 0;
  /** The fields that the script itself has written to records that it had read. */
  readonly #written = new Map<string, JsonObject | undefined>();
  readonly #reads = new Reads();

  /** `find` gives a record or a list of them. */
  async read(name: string, notes: CallNotes, find: () => Promise<Json>): Promise<Json> {
    const call = notes.name();
    const earlier = notes.recall(call);
    if (earlier !== undefined) return this.#readAgain(earlier, notes, find);
    const answer = await find();
    for (const record of recordsIn(answer)) this.#know(record);
    this.#reads.add(name, call, answer);
    return answer;
  }

  /** For one write to the collection. With `isConditional` the script has said for itself what must hold. */
  witness(name: string, notes: CallNotes, isConditional = false): Witness {
    const staged = new Map<string, JsonObject>();
    const stamps = new Map<string, string>();
    return {
      overwriting: ({ id, data, updatedAt }, fields, now) => {
        const known = this.#known.get(id);
        if (known === undefined) return;
        // An upsert may name one record twice.
        const before = staged.get(id);
        staged.set(id, { ...before, ...fields });
        stamps.set(id, now);
        if (isConditional) return;
        if (typeof known === "string") {
          if (!before && known !== updatedAt) throw conflict(name, id, "a field");
          return;
        }
        const isStale = (field: string) =>
          valueAt(before, [field]) === undefined && !jsonEqual(valueAt(known, [field]), valueAt(data, [field]));
        const stale = Object.keys(fields).find(isStale);
        if (stale !== undefined) throw conflict(name, id, `"${stale}"`);
      },
      receiptFor: (answer) => {
        const own = [...staged].map(([id, fields]): NamedNote => {
          const known = this.#known.get(id);
          this.#known.set(id, typeof known === "string" ? (stamps.get(id) ?? known) : { ...known, ...fields });
          const all = { ...this.#writtenTo(id, notes), ...fields };
          if (typeof known !== "string") this.#written.set(id, all);
          return [`wrote.${id}`, all];
        });
        const reads = this.#reads.of(name);
        this.#reads.forget(name);
        return notes.receipt(answer, [...reads, ...own]);
      },
    };
  }

  /**
   * A script that starts again gets the same records. Those that it changed are as it first read them, so that it makes
   * the very calls that are journalled. The others are as they are now, so that a retry gets past a conflict.
   */
  async #readAgain(earlier: Json, notes: CallNotes, find: () => Promise<Json>): Promise<Json> {
    // It may have deleted the record that it asks for.
    const fresh = new Map(recordsIn(await find().catch(() => [])).map((record) => [record.id, record]));
    const records = recordsIn(earlier).map((first) => {
      const written = this.#writtenTo(String(first.id), notes);
      const record = written ? first : (fresh.get(first.id) ?? first);
      this.#know({ ...record, ...written });
      return record;
    });
    return Array.isArray(earlier) ? records : (records[0] ?? null);
  }

  #writtenTo(id: string, notes: CallNotes): JsonObject | undefined {
    if (!this.#written.has(id)) this.#written.set(id, notes.recall(`wrote.${id}`) as JsonObject | undefined);
    return this.#written.get(id);
  }

  #know(record: JsonObject): void {
    const id = String(record.id);
    const old = this.#known.get(id);
    if (typeof old === "object") this.#heldBytes -= approximateBytes(old);
    const fits = this.#heldBytes < MAX_HELD_BYTES;
    if (fits) this.#heldBytes += approximateBytes(record);
    this.#known.set(id, fits ? record : String(record.updatedAt));
  }
}

const recordsIn = (answer: Json) => (Array.isArray(answer) ? answer : [answer]) as readonly JsonObject[];

import { cutReadings, joinReadings, type Readings, type Repeat } from "@/lib/flow/readings";
import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { MEGABYTE } from "@/lib/flow/limits";
import type { StepPlace } from "@/lib/flow/run-info";
import type { Outlet } from "./calls";
import type { RunJournal } from "./options";

/** More than a sandbox sends for one step, unless a script speaks in its name. */
const MAX_ADDED_BYTES = 8 * MEGABYTE;

/** One script's part in its step's readings. */
export interface ScriptReader {
  repeat?: Repeat;
  /** What it has read since its last call. */
  add(part: Readings): void;
  /** All that it has read. */
  end(whole: Readings | undefined): void;
}

/** Hands each script of one step what it is to read again, and takes what it has read to the record and the journal. */
export class StepReadings {
  #scriptCount = 0;
  #noteCount = 0;
  #addedBytes = 0;
  /** By script, what the journal had from before the step started again. */
  #recalled?: Map<number | undefined, Readings[]>;
  #unnoted: Readings[] = [];

  constructor(
    private readonly outlet: Outlet,
    private readonly place: StepPlace,
    private readonly entry: string,
    private readonly journal?: RunJournal,
  ) {}

  begin(): ScriptReader {
    const { host, recorder, report } = this.outlet;
    const index = this.#scriptCount++;
    const script = index > 0 && { script: index };
    const earlier = (this.#recalled ??= this.#recall()).get(index || undefined);
    const parts: Readings[] = [];
    const keep = (part: Readings) => void (this.journal && this.#unnoted.push({ ...script, ...part }));
    return {
      repeat: earlier ? { readings: joinReadings(earlier) } : host.repeat?.(this.place, index),
      add: (part) => {
        if ((this.#addedBytes += approximateBytes(part as Json)) > MAX_ADDED_BYTES) return;
        parts.push(part);
        keep(part);
      },
      end(whole) {
        // A script whose process was killed has told only what it read ahead of its calls.
        const read = whole ?? (parts.length > 0 && joinReadings([...(earlier ?? []), ...parts]));
        if (!read) return;
        // What a field's expression has read goes into its step's call.
        if (!earlier && parts.length === 0) keep(read);
        recorder.keepReadings((report.readings ??= []), { ...script, ...cutReadings(read) });
      },
    };
  }

  /** Called just before a call of the step is journalled, so that one write holds both. */
  readonly note = (): void => {
    if (this.#unnoted.length === 0) return;
    void this.journal?.note(this.entry, this.#noteId(), this.#unnoted as Json);
    this.#noteCount++;
    this.#unnoted = [];
  };

  #noteId = () => `${this.entry}#readings.${this.#noteCount}`;

  #recall() {
    const recalled = new Map<number | undefined, Readings[]>();
    for (let note; (note = this.journal?.recall(this.#noteId())); this.#noteCount++)
      for (const { script, ...part } of note as Readings[])
        if (!recalled.get(script)?.push(part)) recalled.set(script, [part]);
    return recalled;
  }
}

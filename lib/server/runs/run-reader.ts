import pLimit from "p-limit";
import type { JsonObject } from "@/lib/flow/json";
import { weightOf } from "@/lib/flow/json-size";
import { MEGABYTE } from "@/lib/flow/limits";
import type { RunDetail } from "@/lib/sdk";
import { Room, WAIT_MS, type Held } from "../base/room";
import type { Database } from "../db";
import type { RunService } from "./run-service";

/** The editor asks for a run's large outputs one after another. */
const LINGER_MS = 5000;

function weigh({ ctx, steps }: RunDetail): number {
  const values = new Set([
    ctx as JsonObject,
    ...Object.values(steps).flatMap(({ output, wrote = {} }) => [output, ...Object.values(wrote)]),
  ]);
  // Already counted, as a part of the ctx.
  values.delete(ctx.input ?? ctx.event?.body ?? null);
  return [...values].reduce((sum: number, value) => sum + weightOf(value), 0);
}

/** Reads runs for answers that may be slow to leave. All who read a large run share one copy, and copies need room. */
export function createRunReader(db: Database, runs: RunService, capacity: number) {
  const room = new Room(capacity);
  const inTurn = pLimit(1);
  const copies = new Map<string, { readers: number; held: Promise<Held<RunDetail> | { value: RunDetail }> }>();
  let lingering: { timer: NodeJS.Timeout; release(): void } | undefined;

  function endLingering(): void {
    const last = lingering;
    lingering = undefined;
    clearTimeout(last?.timer);
    last?.release();
  }

  /** A run's weight is known only once it is loaded. One that then finds no room is dropped while it waits. */
  async function load(projectId: string, find: () => Promise<RunDetail>) {
    const hold = (run?: RunDetail) =>
      room.hold(projectId, AbortSignal.timeout(WAIT_MS), async () => {
        const value = run ?? (await find());
        // However large one run is, its project can read another beside it.
        return { value, weight: Math.min(weigh(value), capacity / 4) };
      });
    const held = await inTurn(async () => {
      const value = await find();
      if (weigh(value) <= MEGABYTE) return { value };
      endLingering();
      return room.hasRoom(projectId) ? hold(value) : undefined;
    });
    return held ?? hold();
  }

  /** Without passes. The run counts as read until `sent` resolves. */
  return async function readRun(projectId: string, id: string, sent: Promise<void>) {
    const find = () => runs.find(projectId, id, false);
    if (!(await db.runs.summary(projectId, id))?.finishedAt) return find();
    const copy = copies.get(id) ?? { readers: 0, held: load(projectId, find) };
    copies.set(id, copy);
    copy.readers++;
    const held = await copy.held.catch((error: unknown) => (copies.delete(id), Promise.reject(error)));

    function release(): void {
      if (--copy.readers > 0) return;
      copies.delete(id);
      if ("leave" in held) held.leave();
    }
    if (!("leave" in held)) release();
    else
      void sent.then(() => {
        endLingering();
        lingering = { release, timer: setTimeout(endLingering, LINGER_MS).unref() };
      });
    return held.value;
  };
}

export type RunReader = ReturnType<typeof createRunReader>;

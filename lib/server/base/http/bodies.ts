import type { Json } from "@/lib/flow/json";
import { weightOf } from "@/lib/flow/json-size";
import { SMALL_BYTES, WAIT_MS, type Room } from "../room";
import { createArrivals } from "./arrivals";
import { inflate, readBytes, type Exchange } from "./read-body";
import { closeOf } from "./reply";
import { inflatedPieces, sentPieces } from "./stream-body";

export interface Body {
  /** The bytes as they were sent. */
  received(): Promise<Buffer>;
  /** Decompresses and parses it, and lets go of what was received. A large one first waits for room, which it keeps until it is answered. */
  parse(read: (bytes: Buffer) => Json | Promise<Json>): Promise<{ bytes: Buffer; value: Json }>;
  /** In place of `parse`: the body, decompressed, as it arrives. One that has been `received` comes from there. */
  pieces(maxBytes: number): AsyncIterable<Buffer>;
  /** For a reader of `pieces` that is about to hold more than a small body would: waits for room for the rest. */
  reserve(): Promise<void>;
  /** Keeps its room until this has happened too. */
  keepUntil(done: Promise<unknown>): void;
  /** Call it once the request has been handled, however that went. */
  end(): void;
}

/** Reads requests' bodies within the server's memory. `key` names the flow or project whose share a body counts to. */
export function createBodies(room: Room, maxBytes: number, times: Parameters<typeof createArrivals>[1] = {}) {
  const arrive = createArrivals(room.capacity / 2, times);

  function of(exchange: Exchange, key: string): Body {
    const { incoming, outgoing } = exchange;
    const arrival = arrive(key, incoming);
    let kept: Promise<unknown> | undefined;
    let leave: (() => void) | undefined;
    let reading: Promise<Buffer> | undefined;
    const received = () => (reading ??= readBytes(exchange, maxBytes, arrival.watch));

    async function parse(read: Parameters<Body["parse"]>[0]) {
      const sent = await received();
      reading = undefined;
      // A little compressed data can stand for a large body. One that is damaged fails again below.
      const small =
        sent.length <= SMALL_BYTES &&
        (await inflate(sent, incoming, Math.min(maxBytes, SMALL_BYTES)).catch(() => undefined));
      if (small) return { bytes: small, value: await read(small) };
      const held = await room.hold(key, AbortSignal.timeout(times.waitMs ?? WAIT_MS), async () => {
        const bytes = await inflate(sent, incoming, maxBytes);
        const value = await read(bytes);
        return { value: { bytes, value }, weight: Math.max(bytes.length, weightOf(value)) };
      });
      leave = held.leave;
      arrival.leave();
      return held.value;
    }

    async function* pieces(limit: number) {
      yield* inflatedPieces(reading ? [await reading] : sentPieces(exchange, limit), exchange, limit);
    }

    async function reserve(): Promise<void> {
      const { "content-length": length, "content-encoding": encoding } = incoming.headers;
      const load = async () => ({
        value: null,
        weight: Math.min(length && !encoding ? Number(length) : maxBytes, maxBytes),
      });
      leave ??= (await room.hold(key, AbortSignal.timeout(times.waitMs ?? WAIT_MS), load)).leave;
    }

    function end(): void {
      arrival.leave();
      if (leave) void Promise.allSettled([kept, closeOf(outgoing)]).then(leave);
    }

    return { received, parse, pieces, reserve, end, keepUntil: (done) => void (kept = done) };
  }

  return { of };
}

export type Bodies = ReturnType<typeof createBodies>;

import { writeSync } from "node:fs";
import { EVENTS_DESCRIPTOR, type GuestEvents } from "../../wire";

const { stringify } = JSON;
const pause = new Int32Array(new SharedArrayBuffer(4));

export const block = (ms: number): void => void Atomics.wait(pause, 0, 0, ms);

/** Returns once all is written, so that a kill loses nothing. Any process that shares the descriptor can make it non-blocking. */
export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length;) {
    try {
      at += writeSync(descriptor, bytes, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      block(1);
    }
  }
}

export const sendJson = (kind: keyof GuestEvents, json: string) => writeAll(EVENTS_DESCRIPTOR, `${kind} ${json}\n`);

export const send = <Kind extends keyof GuestEvents>(kind: Kind, event: GuestEvents[Kind]) =>
  sendJson(kind, stringify(event));

/** Node.js queues what a full pipe does not take, and would lose it at exit. The streams are still made only when used. */
export function blockStandardStreams(): void {
  for (const name of ["stdout", "stderr"]) {
    const open = Object.getOwnPropertyDescriptor(process, name)?.get;
    const get = () => {
      const stream = open?.call(process) as { _handle?: { setBlocking?(blocks: boolean): void } };
      stream._handle?.setBlocking?.(true);
      return stream;
    };
    Object.defineProperty(process, name, { get, configurable: true, enumerable: true });
  }
}

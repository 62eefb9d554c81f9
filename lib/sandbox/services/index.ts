// Answers what a guest asks of its sandbox. It runs in a runner or the preview's worker, and takes nothing on trust.
import { v4 as randomUuid } from "uuid";
import { MAX_RANDOM_BYTES, type ServiceCalls } from "@/lib/script/guest/web/ask";
import { toByteText } from "@/lib/script/values/byte-text";
import { Tape } from "../tape";
import { hashServices } from "./hashes";
import { intlServices } from "./intl";
import type { SignatureServices } from "./signatures";

/** Hosts word this failure differently, so the guest supplies the message. */
function orNull(convert: () => string): string | null {
  try {
    return convert();
  } catch {
    return null;
  }
}

function draw(tape: Tape, byteCount: number): Uint8Array {
  if (!(byteCount <= MAX_RANDOM_BYTES)) throw new RangeError(`At most ${MAX_RANDOM_BYTES} random bytes at once`);
  const bytes = new Uint8Array(byteCount);
  tape.fill(bytes);
  return bytes;
}

/** A PSS signature has a random salt, and its library takes that from nowhere but the global `crypto`. */
function drawingFrom(tape: Tape, work: () => string): string {
  const { getRandomValues } = crypto;
  // The tape makes its key now, from the real one.
  tape.fill(new Uint8Array(0));
  Object.assign(crypto, { getRandomValues: (bytes: Uint8Array) => (tape.fill(bytes), bytes) });
  try {
    return work();
  } finally {
    Object.assign(crypto, { getRandomValues });
  }
}

type Taped = "clock" | "random" | "uuid";

const taped = (tape: Tape): Pick<ServiceCalls, Taped> => ({
  // Coarse, so that it is of little use for timing the host's caches.
  clock: () => tape.elapsed(10),
  random: (byteCount) => toByteText(draw(tape, byteCount)),
  uuid: () => randomUuid({ random: draw(tape, 16) }),
});

const everyday: Omit<ServiceCalls, Taped | keyof SignatureServices> = {
  ...hashServices,
  ...intlServices,
  atob: (text) => orNull(() => atob(text)),
  btoa: (bytes) => orNull(() => btoa(bytes)),
};

/** The sandbox's side of `GuestHost.service`. A thrown error keeps its name and message, and nothing else. */
export function callService(name: string, request: string, signatures?: SignatureServices, tape = new Tape()): string {
  const calls = [everyday, taped(tape), signatures].find((group) => group && Object.hasOwn(group, name));
  if (!calls) throw new TypeError(`There is no service named ${name}`);
  const args = JSON.parse(request) as [{ pss?: boolean }?];
  const answer = () => JSON.stringify(Reflect.apply(Reflect.get(calls, name), undefined, args) ?? null);
  return name === "sign" && args[0]?.pss ? drawingFrom(tape, answer) : answer();
}

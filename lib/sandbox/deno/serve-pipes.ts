// A runner process: one sandbox, served over standard input and output.
import { createFrameReader, encodeFrame } from "../frames";
import type { Command, Report } from "../protocol";
import { serveSandbox, type CreateSandbox } from "../serve";

declare const Deno: {
  stdin: { read(buffer: Uint8Array): Promise<number | null>; readSync(buffer: Uint8Array): number | null };
  stdout: { writeSync(bytes: Uint8Array): number };
  exit(code: number): never;
};

const CHUNK_BYTES = 256 * 1024;

function send(report: Report): void {
  const frame = encodeFrame(report);
  for (let at = 0; at < frame.length;) at += Deno.stdout.writeSync(frame.subarray(at));
}

export async function servePipes(create: CreateSandbox): Promise<void> {
  // Standard output is the protocol's. Interpreters' glue code may log, so that goes to standard error.
  console.log = console.info = console.debug = console.error;
  const { obey, isIdle } = serveSandbox(create, send);
  const read = createFrameReader((command) => obey(command as Command));
  const chunk = new Uint8Array(CHUNK_BYTES);
  let collect = (globalThis as { gc?(): void }).gc;
  for (;;) {
    // A blocked thread never collects, so what starting up left behind would stay for as long as the runner is kept.
    if (collect && isIdle()) collect = void collect();
    // Deno reads asynchronously on a second thread, and waking two threads takes longer than a small script does.
    const length = isIdle() ? Deno.stdin.readSync(chunk) : await Deno.stdin.read(chunk);
    if (length === null) Deno.exit(0);
    read(chunk.subarray(0, length));
    await new Promise((resolve) => setImmediate(resolve));
  }
}

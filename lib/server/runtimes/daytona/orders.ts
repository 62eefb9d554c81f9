// The server's side of guest/supervise.ts. A script can rewrite its own report, so a report is bounded and checked.
import type { Sandbox } from "@daytona/sdk";
import { z } from "zod";
import { StepError, stepError } from "@/lib/flow/step-error";
import { brokenProtocol } from "@/lib/sandbox/remote";
import type { Order } from "./guest/order";

export const SUPERVISOR = "supervise.cjs";
/** Daytona's own limit on the command only catches a supervisor that has hung. */
const SPARE_MS = 30_000;

const bytes = z.string().transform((text) => Buffer.from(text, "base64"));
const reportSchema = z.object({
  exitStatus: z.int(),
  wallTimeMs: z.number().nonnegative(),
  stopped: z.enum(["start", "time", "output"]).optional(),
  stdout: bytes,
  stderr: bytes,
  events: bytes,
});

export const orderFile = (folder: string, name: string, order: Order) => ({
  source: Buffer.from(JSON.stringify(order)),
  destination: `${folder}/${name}.order`,
});

async function readReport(stream: AsyncIterable<Buffer>, maxBytes: number) {
  const broken = () => new StepError(brokenProtocol("a broken report"));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > maxBytes) throw broken();
    chunks.push(chunk);
  }
  try {
    return reportSchema.parse(JSON.parse(Buffer.concat(chunks).toString()));
  } catch {
    throw broken();
  }
}

/** Runs an order that has been uploaded. Nothing of the user's is on the command line. */
export async function carryOut(sandbox: Sandbox, folder: string, name: string, order: Order, signal: AbortSignal) {
  signal.throwIfAborted();
  const seconds = Math.ceil((order.timeoutMs + (order.startTimeoutMs ?? 0) + SPARE_MS) / 1000);
  const command = `exec node ${SUPERVISOR} ${name} >/dev/null 2>&1`;
  const { exitCode } = await sandbox.process.executeCommand(command, folder, undefined, seconds);
  if (exitCode === 127)
    throw stepError("unavailable", "The Daytona sandbox has no Node.js. Use a snapshot that has version 20 or later.");
  if (exitCode !== 0)
    throw stepError(
      "exception",
      `The script's supervisor in the Daytona sandbox ended with status ${exitCode}. The sandbox may be out of memory or disk.`,
    );
  const report = await sandbox.fs.downloadFileStream(`${folder}/${name}.report`, { signal, timeout: 120 });
  // Base64 takes a third more.
  return readReport(report, 1.5 * order.maxBytes);
}

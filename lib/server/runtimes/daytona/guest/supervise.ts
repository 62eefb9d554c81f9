// Runs in a Daytona sandbox, as `node supervise.cjs NAME`. It times a command there, so the network's delay is not charged.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import type { Order, Report } from "./order";

const WATCH_MS = 250;
/** A process that left the group can hold the pipes open for ever. */
const LAST_OUTPUT_MS = 500;

const name = process.argv[2];
const order = JSON.parse(readFileSync(`${name}.order`, "utf8")) as Order;
const [program = "", ...args] = order.command;
mkdirSync(order.cwd, { recursive: true });
const child = spawn(program, args, {
  cwd: order.cwd,
  env: { ...process.env, TZ: "UTC", LANG: "C.UTF-8", LC_ALL: "C.UTF-8" },
  stdio: ["pipe", "pipe", "pipe", "pipe"],
  detached: true,
});

let stopped: Report["stopped"];
let startedAt = performance.now();
let isStarting = order.startTimeoutMs !== undefined;
let size = 0;

function stop(cause?: Report["stopped"]): void {
  stopped ??= cause;
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // All of them have ended already.
  }
}

let deadline = setTimeout(stop, order.startTimeoutMs ?? order.timeoutMs, isStarting ? "start" : "time");
// The server withdraws an order by deleting it.
setInterval(() => existsSync(`${name}.order`) || stop(), WATCH_MS);

function collect(descriptor: number): Buffer[] {
  const chunks: Buffer[] = [];
  (child.stdio[descriptor] as Readable).on("data", (chunk: Buffer) => {
    if ((size += chunk.length) > order.maxBytes) stop("output");
    else chunks.push(chunk);
  });
  return chunks;
}

const [stdout, stderr, events] = [collect(1), collect(2), collect(3)];

child.stdio[3]?.on("data", () => {
  if (!isStarting || !/^started /m.test(Buffer.concat(events).toString())) return;
  isStarting = false;
  startedAt = performance.now();
  clearTimeout(deadline);
  deadline = setTimeout(stop, order.timeoutMs, "time");
});

function finish(exitStatus: number): void {
  const wallTimeMs = isStarting ? 0 : performance.now() - startedAt;
  clearTimeout(deadline);
  stop();
  function write() {
    const text = (chunks: Buffer[]) => Buffer.concat(chunks).toString("base64");
    const output = { stdout: text(stdout), stderr: text(stderr), events: text(events) };
    writeFileSync(`${name}.report`, JSON.stringify({ exitStatus, wallTimeMs, stopped, ...output } satisfies Report));
    process.exit(0);
  }
  child.once("close", write);
  setTimeout(write, LAST_OUTPUT_MS);
}

child.once("exit", (status, signal) => finish(signal ? 128 + constants.signals[signal] : (status ?? 1)));
child.once("error", () => {
  stderr.push(Buffer.from(`The sandbox has no ${program}.\n`));
  finish(127);
});
// A program that fails early reads none of it.
child.stdin.on("error", () => {}).end(order.input);

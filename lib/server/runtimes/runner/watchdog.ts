// Limits as they are enforced from outside. The sandboxes enforce them first and more exactly, so these leave a margin.
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { TURN_MS } from "@/lib/sandbox/protocol";
import { GRACE_MS, START_TIMEOUT_MS, startTooSlow, timedOut } from "@/lib/sandbox/script-result";
import type { Attempt } from "./attempt";
import { PATIENCE_MS } from "./placement";
import type { Runner, Usage } from "./runner";

/** What a process may grow by beyond a script's limit: garbage that is not yet collected, and copies on their way out. */
const MARGIN_BYTES = 160 * MEGABYTE;
/** What compilers, libraries and wheels may add to a blank process. One that is this large between runs is replaced. */
const LOADED_BYTES = 768 * MEGABYTE;
/** A script's names are held as bytes, as text and as values. */
const COPIES_OF_NAMES = 8;

/** WebAssembly cannot grow past its limit, but a V8 script that never yields is stopped by these measurements alone. */
const MEASURE_EVERY_MS = { v8: 40, quickjs: 250, pyodide: 250 };
const MEASURE_IDLE_EVERY_MS = 1000;

const allowance = ({ task, namesLength }: Attempt) =>
  task.job.limits.memoryMb * MEGABYTE + COPIES_OF_NAMES * namesLength;

const outOfMemory = ({ task }: Attempt) =>
  failure("memory", `The script used more than its memory limit of ${task.job.limits.memoryMb} MB.`);

function condemn(runner: Runner, verdictFor: (attempt: Attempt) => Failure): void {
  for (const attempt of runner.attempts) attempt.verdict = verdictFor(attempt);
  runner.release();
}

function isOverdue(attempt: Attempt, nowMs: number): boolean {
  if (attempt.timedFromMs !== undefined)
    return attempt.elapsedMs(nowMs) > attempt.task.job.limits.timeoutMs + attempt.creditMs + GRACE_MS;
  return attempt.abandonedAtMs !== undefined || nowMs - attempt.sentAtMs > START_TIMEOUT_MS;
}

/** A shared runner is killed only when every script in it is overdue: until then, one may rightly hold the thread. */
export function checkClocks(runner: Runner, nowMs: number): void {
  if (!runner.hasBooted && nowMs - runner.idleSinceMs > START_TIMEOUT_MS) return runner.kill(startTooSlow());
  const { attempts } = runner;
  const [first] = attempts;
  if (!first) return;
  // A script that is in one long native operation cannot say that it lasts.
  first.isHeld = nowMs - first.sentAtMs > PATIENCE_MS;
  const keptWaiting = first.isHeld ? [...(first.task.isAhead ? [first] : []), ...runner.followers] : [];
  for (const attempt of keptWaiting) if (attempt.abandonedAtMs === undefined) attempt.move();
  if (attempts.every(({ abandonedAtMs }) => abandonedAtMs !== undefined)) {
    if (attempts.every(({ abandonedAtMs = nowMs }) => nowMs - abandonedAtMs > GRACE_MS)) runner.release();
  } else if (attempts.every((attempt) => isOverdue(attempt, nowMs))) {
    condemn(runner, ({ timedFromMs, task }) =>
      timedFromMs === undefined ? startTooSlow() : timedOut(task.job.limits),
    );
  } else if (attempts.length > 1) {
    // The patience doubles, so that a script that is merely slow to prepare does start in the end.
    const isKeptOut = ({ startedAtMs, abandonedAtMs, sentAtMs, task }: Attempt) =>
      (startedAtMs ?? abandonedAtMs) === undefined && nowMs - sentAtMs > 2 * TURN_MS * 2 ** task.moves;
    attempts.find(isKeptOut)?.move();
  }
}

function checkLoneScript(runner: Runner, attempt: Attempt, usage: Usage): void {
  // Growth counts from the script's first measurement, so what was loaded for it is not charged.
  const { first } = (attempt.usage = { first: attempt.usage?.first ?? usage, last: usage });
  const { cpuMs } = attempt.task.job.limits;
  if (usage.memoryBytes - first.memoryBytes > allowance(attempt) + MARGIN_BYTES) condemn(runner, outOfMemory);
  // Collectors and compilers work on other threads, and the system counts those too.
  else if (cpuMs !== undefined && Math.min(usage.cpuMs - first.cpuMs, attempt.elapsedMs()) > cpuMs + GRACE_MS)
    condemn(runner, () => failure("timeout", `The script computed for longer than its limit of ${cpuMs} ms.`));
}

export async function checkUsage(runner: Runner, nowMs: number): Promise<void> {
  const [watched] = runner.attempts;
  const everyMs = watched ? MEASURE_EVERY_MS[runner.runtime] : MEASURE_IDLE_EVERY_MS;
  if (runner.blankBytes === undefined || nowMs - runner.measuredAtMs < everyMs) return;
  const hadStarted = watched?.timedFromMs !== undefined;
  runner.measuredAtMs = Infinity;
  const usage = await runner.measure();
  runner.measuredAtMs = nowMs;
  if (!usage) return;

  const beyondLoaded = usage.memoryBytes - runner.blankBytes - LOADED_BYTES;
  if (beyondLoaded > 0) runner.isRetiring = true;
  const allowed = runner.attempts.reduce((sum, attempt) => sum + allowance(attempt) + MARGIN_BYTES, 0);
  if (beyondLoaded > allowed) condemn(runner, outOfMemory);
  else if (watched && hadStarted && !watched.hadCompany && runner.attempts.includes(watched))
    checkLoneScript(runner, watched, usage);
}

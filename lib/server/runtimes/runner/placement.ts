// Which task goes next, and to which runner.
import { availableParallelism } from "node:os";
import type { Runner } from "./runner";
import type { Task } from "./task";

/** How many waiting scripts one process may hold. A Python script's interpreter takes tens of megabytes. */
const MAX_SHARERS = { quickjs: 100, pyodide: 8, v8: 1 };
const MAX_JOINING = 8;
const MAX_FOLLOWERS = 32;
const SEASONED_RUNS = 200;
/** A runner that has been busy for this long is not worth waiting for. */
export const PATIENCE_MS = 20;
/** A scope gets this many runners without waiting. More would only take turns on the processors. */
const EAGER_RUNNERS = Math.max(2, availableParallelism() - 1);

/** Among more runners than this, memory is better spent on another scope's first than on this one's second. */
const CROWD = 8 * EAGER_RUNNERS;

const taskOf = (runner: Runner): Task | undefined => runner.attempts[0]?.task;

function countBusy(runners: Runner[], counts: (task: Task) => boolean): number {
  return runners.filter((runner) => {
    const task = taskOf(runner);
    return task && counts(task);
  }).length;
}

/** All its scripts have come to wait, so it takes memory and hardly any of a processor. */
const isWaiting = ({ attempts }: Runner) => attempts.length > 0 && attempts.every((attempt) => attempt.isWaiting);

/**
 * The runners that count against the pool's size. As many again may wait beside them, so that scripts which sleep, or
 * wait for a slow API, leave room for other flows.
 */
export function countedRunners(runners: Runner[], maxRunners: number): Runner[] {
  let excused = 0;
  return runners.filter((runner) => !isWaiting(runner) || ++excused > maxRunners);
}

/** The project that holds the fewest runners goes first. Among equals the queue's order stands. */
export function inFairOrder(heads: Task[], runners: Runner[]): Task[] {
  if (heads.length < 2) return heads;
  const held = new Map<string | undefined, number>();
  for (const runner of runners) held.set(taskOf(runner)?.projectId, (held.get(taskOf(runner)?.projectId) ?? 0) + 1);
  return heads.sort((a, b) => (held.get(a.projectId) ?? 0) - (held.get(b.projectId) ?? 0));
}

/**
 * Shares shrink with what is left, so that the greedy always leave some: alone, a flow gets a quarter of the runners
 * and a project seven eighths. Whoever holds none needs only one to be free. The room that waiting runners leave is
 * only for flows that have none of those.
 */
export function mayTakeRunner(task: Task, all: Runner[], maxRunners: number): boolean {
  const waits = all.some((runner) => taskOf(runner)?.group === task.group && isWaiting(runner));
  const runners = waits ? all : countedRunners(all, maxRunners);
  const free = maxRunners + task.depth - countBusy(runners, () => true);
  const ofProject = countBusy(all, ({ projectId, depth }) => projectId === task.projectId && depth >= task.depth);
  return 3 * countBusy(runners, ({ group }) => group === task.group) < free && ofProject < 7 * free;
}

/** Whether the task should have a blank runner, rather than wait for one that already serves its scope. */
export function wantsBlankRunner(task: Task, runners: Runner[], heardAtMs: number, willShare: boolean): boolean {
  const own = runners.filter(({ scope }) => scope === task.scope);
  const isHeld = (runner: Runner) => runner.attempts.some(({ sentAtMs }) => heardAtMs - sentAtMs > PATIENCE_MS);
  return own.length < (runners.length > CROWD ? 1 : EAGER_RUNNERS) || (!willShare && own.every(isHeld));
}

export function findIdleRunner(
  task: Task,
  runners: Runner[],
  heardAtMs: number,
  willShare: boolean,
): Runner | undefined {
  const knows = (runner: Runner) => runner.groups.has(task.group);
  // Among equals the latest used goes first, so that the rest stay idle and are released.
  const own = runners
    .filter((runner) => runner.scope === task.scope && runner.isIdle)
    .sort((a, b) => Number(knows(b)) - Number(knows(a)) || b.idleSinceMs - a.idleSinceMs);
  // A new flow's script may never end, and those that it displaced would start over on a runner that is not yet optimised.
  const isSpared = (runner: Runner) => task.runtime === "quickjs" && runner.runCount > SEASONED_RUNS && !knows(runner);
  // Copying an image back is over sooner than another runner's could be fetched into the processor's cache.
  const isRestoring = ({ idleSinceMs }: Runner) => task.runtime !== "v8" && heardAtMs - idleSinceMs < PATIENCE_MS;
  const warm = own.find((runner) => (runner.sandbox.isWarm || isRestoring(runner)) && !isSpared(runner));
  if (warm) return warm;
  const blank = runners.find(
    (runner) => runner.runtime === task.runtime && runner.scope === undefined && runner.isIdle,
  );
  return blank && wantsBlankRunner(task, runners, heardAtMs, willShare) ? blank : own.at(-1);
}

/**
 * A runner that is in the middle of a quick script of the task's own flow. Taking one after another, it and the server
 * each do much less work than when they wake each other for every script.
 */
export function findRunnerToFollow(task: Task, runners: Runner[]): Runner | undefined {
  if (task.mustRunAlone || task.moves > 0 || task.job.limits.cpuMs !== undefined) return undefined;
  return runners.find((runner) => {
    const first = runner.attempts[0];
    const isQuick = ({ key }: Task) => (runner.cached.peek(key) ?? "lasting") !== "lasting";
    const isGoing = first?.isRoutine && (first.startedAtMs ?? first.abandonedAtMs) === undefined && !first.isHeld;
    const hasRoom = !runner.isRetiring && runner.followers.length < MAX_FOLLOWERS;
    return isGoing && hasRoom && first.task.group === task.group && isQuick(first.task) && isQuick(task);
  });
}

function sharableRunners(task: Task, runners: Runner[]): Runner[] {
  if (task.mustRunAlone) return [];
  return runners.filter(
    (runner) =>
      taskOf(runner)?.group === task.group &&
      !taskOf(runner)?.mustRunAlone &&
      !runner.isRetiring &&
      runner.attempts.length < MAX_SHARERS[task.runtime],
  );
}

/**
 * A flow whose scripts wait, and outnumber its quarter of the pool, will have to share. Starting the rest of its
 * runners first would only delay it. A task that a shared runner has kept out does get one.
 */
export function isBoundToShare(task: Task, runners: Runner[], queuedCount: number, maxRunners: number): boolean {
  if (task.moves > 0) return false;
  const sharable = sharableRunners(task, runners);
  const count = sharable.reduce((sum, { attempts }) => sum + attempts.length, queuedCount);
  return count > maxRunners / 4 && sharable.some((runner) => runner.attempts[0]?.isWaiting);
}

function mayJoin({ attempts }: Runner): boolean {
  const waitingCount = attempts.filter(({ isWaiting }) => isWaiting).length;
  // The more have come to wait, the surer it is that the next will, so the more may be on their way.
  return attempts.length - waitingCount < Math.min(waitingCount / 4, MAX_JOINING);
}

/** A runner of the task's own flow whose scripts are waiting. */
export function findSharedRunner(task: Task, runners: Runner[]): Runner | undefined {
  return sharableRunners(task, runners)
    .sort((a, b) => a.attempts.length - b.attempts.length)
    .find(mayJoin);
}

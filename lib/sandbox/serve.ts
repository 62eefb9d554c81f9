// The host's end of the protocol: it makes a sandbox answer commands.
import { cutReadings } from "@/lib/flow/readings";
import { messageOf } from "@/lib/flow/step-error";
import { MAX_LOG_LINES } from "@/lib/script/job";
import { BOUNDS, ROUTINE_NAMES_LENGTH, TURN_MS, clip, clipFailure, type Command, type Report } from "./protocol";
import { Questions } from "./questions";
import type { Assets, GuestOutcome, Link, Sandbox } from "./sandbox";

const NOT_RUN: GuestOutcome = { warnings: [], cpuTimeMs: 0 };

export type CreateSandbox = (assets: Assets) => Sandbox | Promise<Sandbox>;

const bounded = ({ error, warnings, cpuTimeMs, readings, spent }: GuestOutcome) => ({
  error: error && clipFailure(error),
  warnings: warnings.slice(0, BOUNDS.warnings).map(clip),
  cpuTimeMs,
  readings: readings && cutReadings(readings),
  spent,
});

/** A run that is over within this time is not worth telling of. */
const SHORT_RUN_MS = 2;

/** `send` must not wait for a free thread, as a script may never yield. */
export function serveSandbox(create: CreateSandbox, send: (report: Report) => void) {
  const questions = new Questions(send);
  const runs = new Map<number, AbortController>();
  let openCount = 0;
  let latestId = 0;

  function carryOut(work: Promise<unknown>) {
    openCount++;
    work.then(
      () => openCount--,
      (error: unknown) => send({ type: "broken", message: clip(messageOf(error)) }),
    );
  }

  const bytes = (path: string) => questions.asset(path);
  const assets: Assets = { bytes, text: async (path) => new TextDecoder().decode(await bytes(path)) };

  async function warmUp(pending: Sandbox | Promise<Sandbox>, isAwaited = true) {
    const sandbox = await pending;
    await sandbox.warm();
    if (isAwaited) send({ type: "ready" });
    return sandbox;
  }
  let warmSandbox = warmUp(create(assets));
  carryOut(warmSandbox);

  async function inspect({ id, source }: Command & { type: "inspect" }) {
    const reads = await (await warmSandbox).inspect(source);
    send({ type: "reads", id, reads: reads.length > BOUNDS.paths ? "all" : reads });
  }

  async function run({ id, job, movable, routine, body }: Command & { type: "run" }, onLasting: () => void) {
    const stop = new AbortController();
    runs.set(id, stop);
    const calls = questions.callsOf(id);
    let logCount = 0;
    let isEvicted = false;
    let hasCalled = false;
    let waitTimer: ReturnType<typeof setTimeout> | undefined;
    let isStartUntold = false;
    function tellStart() {
      if (!isStartUntold) return;
      isStartUntold = false;
      send({ type: "started", id });
      onLasting();
    }
    const link: Link = {
      signal: stop.signal,
      started() {
        isStartUntold = true;
        if (!routine) tellStart();
      },
      resting() {
        tellStart();
        waitTimer ??= setTimeout(() => send({ type: "waiting", id }), SHORT_RUN_MS);
      },
      log({ level, text }) {
        if (runs.has(id) && ++logCount <= MAX_LOG_LINES) send({ type: "log", id, level, text: clip(text) });
      },
      finding: (body) => send({ type: "finding", id, body }),
      call(method, input) {
        hasCalled = true;
        tellStart();
        return calls.call(method, input);
      },
      computing(turnMs) {
        if (turnMs > SHORT_RUN_MS) tellStart();
        if (!movable || hasCalled || runs.size === 1 || turnMs < TURN_MS) return;
        isEvicted = true;
        stop.abort();
      },
    };
    const sandbox = await warmSandbox;
    const names = typeof body === "string" ? { namesJson: body } : { namesJson: "", namesBytes: body };
    const outcome = stop.signal.aborted ? NOT_RUN : await sandbox.run({ ...job, ...names }, link);
    runs.delete(id);
    calls.forget();
    clearTimeout(waitTimer);
    send(
      isEvicted ? { type: "evicted", id } : { type: "done", id, outcome: bounded(outcome), body: outcome.valueJson },
    );
    // A run that is waiting knows which state it needs, where warming up could only guess.
    if (!outcome.spent && !(routine && latestId > id)) await (warmSandbox = warmUp(warmSandbox, !routine));
    return outcome;
  }

  /** What a run that follows the latest would find: nothing if that one lasts. */
  let latest: Promise<{ valueJson?: string } | undefined> | undefined;

  function take(command: Command & { type: "run" }) {
    const { id, follows, fedFor, body } = command;
    const before = latest;
    let pass: (ended?: { valueJson?: string }) => void;
    latest = new Promise((resolve) => (pass = resolve));
    latestId = id;
    async function begin() {
      const ahead = follows ? await before : {};
      if (!ahead) return pass();
      if (fedFor && !ahead.valueJson) return (send({ type: "evicted", id }), pass({}));
      if (fedFor && typeof body === "string") command.body = body.split(fedFor).join(ahead.valueJson);
      const { valueJson = "" } = await run(command, () => pass());
      pass(valueJson.length > ROUTINE_NAMES_LENGTH ? {} : { valueJson });
    }
    carryOut(begin());
  }

  return {
    obey(command: Command): void {
      if (command.type === "inspect") carryOut(inspect(command));
      else if (command.type === "run") take(command);
      else if (command.type === "cancel") runs.get(command.id)?.abort();
      else questions.settle(command);
    },
    /** Whether nothing can happen here until the next command. */
    isIdle: () => openCount === 0,
  };
}

import { MEGABYTE } from "@/lib/flow/limits";
import type { Instrument } from "@/lib/script/prepare/wrap";
import { randomStateOf, type GuestMessage } from "@/lib/script/guest/protocol";
import { createBundles, once } from "../javascript/assets";
import { Halt, RunClock, type Thread } from "../javascript/clock";
import { toOutcome } from "../javascript/outcome";
import { createPlanner, type Plan } from "../javascript/plan";
import { runSession, type Realm } from "../javascript/session";
import type { Assets, Link, Sandbox } from "../sandbox";
import { createPool } from "./pool";

const SEED = JSON.stringify(["seed"] satisfies GuestMessage);

/** Chromium, Firefox and Safari each have their own words for it. */
const isStackOverflow = (error: unknown) =>
  error instanceof Error && /call stack|too much recursion/i.test(error.message);

/** Runs in a runner, in the preview's worker and in Node.js alike. Each run in flight has an instance to itself. */
export function createQuickJsSandbox(assets: Assets, instrument?: Instrument): Sandbox {
  const planner = createPlanner(assets, instrument);
  const bundles = createBundles(assets);
  const loadPool = once(() => createPool(assets, bundles));
  const thread: Thread = { busyMs: 0 };

  async function execute(plan: Plan, link: Link) {
    const pool = await loadPool();
    const instance = await pool.take(plan.bundles);
    const clock = new RunClock(plan.limits, thread);
    const isOverLimit = () => instance.memory.isOverLimit(pool.layout);
    let isBroken = false;

    instance.memory.limit(pool.layout, plan.limits.memoryMb * MEGABYTE);
    instance.onInterrupt = () => {
      if (isOverLimit()) throw new Halt("memory");
      clock.check();
      link.computing?.(clock.turnMs);
      if (link.signal?.aborted) throw new Halt("cancelled");
    };
    function asHalt(error: unknown): unknown {
      isBroken = !(error instanceof Halt) || isOverLimit();
      if (isOverLimit()) return new Halt("memory");
      return isStackOverflow(error) ? new Halt("stack") : error;
    }
    const realm: Realm = {
      listen(send) {
        instance.send = (header, payload, content) => {
          // A loop of slow services runs too few operations of its own to be interrupted in time.
          clock.check();
          const answer = send(header, payload, content);
          if (header === SEED) instance.seedRandom(randomStateOf(answer));
          return answer;
        };
      },
      prepare(script) {
        try {
          clock.compute(() => pool.prepare(instance, script));
        } catch (error) {
          throw asHalt(error);
        }
      },
      async turn(delivery) {
        try {
          clock.compute(() => instance.deliver(delivery));
          while (instance.hasJobs()) await clock.compute(() => instance.runJobs());
          if (isOverLimit()) throw new Halt("memory");
          return clock.compute(() => instance.poll());
        } catch (error) {
          throw asHalt(error);
        }
      },
    };
    const ending = await runSession(realm, plan, link, clock, bundles);
    if (!isBroken) pool.giveBack(instance);
    return ending;
  }

  return {
    inspect: planner.inspect,
    async run(job, link) {
      const planned = await planner.plan(job);
      if (planned.error || job.source.parseOnly) return { error: planned.error, warnings: [], cpuTimeMs: 0 };
      if (job.probe?.kind === "trace") link.finding?.(JSON.stringify({ sites: planned.script.sites }));
      return toOutcome(await execute(planned.plan, link), planned.script, job);
    },
    warm: async () => (await loadPool()).warm(),
  };
}

import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { MEGABYTE } from "@/lib/flow/limits";
import type { Source } from "@/lib/script/job";
import { once } from "../javascript/assets";
import type { Thread } from "../javascript/clock";
import { Patches } from "../patch";
import type { Assets, GuestJob, GuestOutcome, Link, Reads, Sandbox } from "../sandbox";
import { addArchive } from "./archive";
import { Interpreter, type Listener } from "./interpreter";
import { runJob } from "./run";
import { loadRuntimeFiles } from "./runtime-files";
import { Wheels } from "./wheels";

const DEAF: Listener = { tick() {}, write() {} };

async function load(assets: Assets) {
  const [files, image, wheelIndex] = await Promise.all([
    loadRuntimeFiles(assets),
    assets.bytes("python/image.bin"),
    assets.text("wheels/index.json"),
  ]);
  return { ...files, image, wheelNames: JSON.parse(wheelIndex) as string[] };
}

/** Each instance holds tens of megabytes, so those that a burst of waiting scripts needed are let go. */
const MAX_IDLE_INTERPRETERS = 2;

/** Python on Pyodide's build of CPython. Each run in flight has an interpreter to itself, and yields only to wait. */
export function createPyodideSandbox(assets: Assets): Sandbox {
  const inTurn = pLimit(1);
  const thread: Thread = { busyMs: 0 };
  const patches = new Patches();
  let loaded: Awaited<ReturnType<typeof load>> | undefined;
  let wheels: Wheels | undefined;
  /** The last is the next to be used. */
  const idle: { python: Interpreter; isFresh: boolean }[] = [];
  const needsNoWheels = new LRUCache<string, true>({
    maxSize: 4 * MEGABYTE,
    sizeCalculation: (_, code) => code.length + 1024,
  });
  const loadTracer = once(async () => addArchive(new Map(), await assets.bytes("python/tracer.zip")));
  let runningCount = 0;

  async function take(): Promise<Interpreter> {
    loaded ??= await load(assets);
    const { python, isFresh } = idle.pop() ?? { python: await Interpreter.create(loaded.program), isFresh: false };
    if (!isFresh) python.restore(loaded.image, loaded.folders);
    return python;
  }

  function giveBack(python: Interpreter): void {
    if (python.isReusable && idle.length < MAX_IDLE_INTERPRETERS) idle.push({ python, isFresh: false });
  }

  /** Asks a question that only parses. Source so deeply nested that it overflows the stack gets `fallback`. */
  async function ask<Answer>(question: string, { code }: Source, fallback: Answer): Promise<Answer> {
    const python = await take();
    try {
      return python.call<Answer>(question, code, DEAF).reply;
    } catch {
      return fallback;
    } finally {
      giveBack(python);
    }
  }

  /** An import cannot wait for a download, so the source decides beforehand whether the wheels are needed. */
  async function wheelsFor(source: Source): Promise<Wheels | undefined> {
    loaded ??= await load(assets);
    if (wheels || loaded.wheelNames.length === 0 || needsNoWheels.get(source.code)) return wheels;
    if (await ask("needsWheels", source, true)) wheels = await Wheels.load(assets, loaded.wheelNames);
    else needsNoWheels.set(source.code, true);
    return wheels;
  }

  async function warm(): Promise<void> {
    // Compiling is slow, and would hold up the scripts that are waiting.
    if (wheels?.hasUncompiled && runningCount === 0) {
      const python = await take();
      try {
        wheels.compileUsed((source) => python.call("compile", null, DEAF, source).body);
      } catch {
        // That module overflowed the stack. It stays as source, and the rest wait for the next time.
      }
      giveBack(python);
    }
    const python = await take();
    idle.push({ python, isFresh: true });
  }

  async function run(job: GuestJob, link: Link): Promise<GuestOutcome> {
    let python: Interpreter | undefined;
    const installed = await inTurn(() => wheelsFor(job.source));
    const tracer = job.probe && (await loadTracer());
    const start = () =>
      inTurn(async () => {
        if (python) giveBack(python);
        python = await take();
        if (installed) python.files.mount("wheels", installed.folder);
        if (tracer) python.files.mount("tracer", tracer);
        return python;
      });
    runningCount++;
    try {
      const outcome = await runJob(await start(), job, link, { thread, patches, restart: start });
      if (installed && outcome.error?.reason === "library") outcome.warnings.push(...installed.warnings);
      return outcome;
    } finally {
      runningCount--;
      if (python) giveBack(python);
    }
  }

  return { warm: () => inTurn(warm), inspect: (source) => inTurn(() => ask<Reads>("reads", source, "all")), run };
}

import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { MEGABYTE } from "@/lib/flow/limits";
import type { Source } from "@/lib/script/job";
import type { Assets, Reads, Sandbox } from "../sandbox";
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

/** Python on Pyodide's build of CPython. A run blocks its thread until it ends. */
export function createPyodideSandbox(assets: Assets): Sandbox {
  const inTurn = pLimit(1);
  let loaded: Awaited<ReturnType<typeof load>> | undefined;
  let wheels: Wheels | undefined;
  let interpreter: Interpreter | undefined;
  let isFresh = false;
  const needsNoWheels = new LRUCache<string, true>({
    maxSize: 4 * MEGABYTE,
    sizeCalculation: (_, code) => code.length + 1024,
  });

  async function refresh(): Promise<Interpreter> {
    if (interpreter && isFresh) return interpreter;
    loaded ??= await load(assets);
    if (!interpreter?.isReusable) interpreter = await Interpreter.create(loaded.program);
    interpreter.restore(loaded.image, loaded.folders);
    isFresh = true;
    return interpreter;
  }

  async function take(): Promise<Interpreter> {
    const fresh = await refresh();
    isFresh = false;
    return fresh;
  }

  /** Asks a question that only parses. Source so deeply nested that it overflows the stack gets `fallback`. */
  async function ask<Answer>(question: string, { code }: Source, fallback: Answer): Promise<Answer> {
    const python = await take();
    try {
      return python.call<Answer>(question, code, DEAF).reply;
    } catch {
      return fallback;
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
    if (wheels?.hasUncompiled) {
      const python = await take();
      try {
        wheels.compileUsed((source) => python.call("compile", null, DEAF, source).body);
      } catch {
        // That module overflowed the stack. It stays as source, and the rest wait for the next time.
      }
    }
    await refresh();
  }

  return {
    warm: () => inTurn(warm),
    inspect: (source) => inTurn(() => ask<Reads>("reads", source, "all")),
    run: (job, link) =>
      inTurn(async () => {
        const installed = await wheelsFor(job.source);
        const python = await take();
        if (installed) python.files.mount("wheels", installed.folder);
        const outcome = runJob(python, job, link);
        if (installed && outcome.error?.reason === "library") outcome.warnings.push(...installed.warnings);
        return outcome;
      }),
  };
}

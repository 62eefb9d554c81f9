import { messageOf } from "@/lib/flow/step-error";
import { bundlePath } from "@/lib/script/library-catalog";
import { ASSETS } from "../javascript/assets";
import type { Plan } from "../javascript/plan";
import { reasonOf, type Ending } from "../javascript/session";
import type { Link, Packet } from "../sandbox";
import type { Bytes, FromWorker, ToWorker } from "./messages";
import type { Supplies } from "./supplies";

export interface Isolate {
  /** For one run only. It gives nothing when the run is cancelled, and the worker may then still be computing. */
  run(plan: Plan, link: Link, namesBytes?: Bytes): Promise<Ending | undefined>;
}

/** Starts a worker, and resolves when it has the prelude and these bundles loaded. */
export async function startIsolate(supplies: Supplies, bundles: string[]): Promise<Isolate> {
  const files = await supplies.firstFiles();
  const worker = new Worker(await supplies.workerUrl(), { type: "module" });
  const post = (message: ToWorker, given?: Bytes) => worker.postMessage(message, given ? [given.buffer] : []);

  async function answer(id: number, ask: () => Promise<Packet | string>) {
    try {
      post({ type: "answer", id, answer: await ask() });
    } catch (error) {
      post({ type: "refusal", id, message: messageOf(error), reason: reasonOf(error) });
    }
  }

  /** Serves the worker until it has done what it was told. */
  const order = (message: ToWorker, given?: Bytes, link?: Link) =>
    new Promise<Ending | undefined>((resolve, reject) => {
      link?.signal?.addEventListener("abort", () => resolve(undefined));
      worker.onerror = (event) => {
        event.preventDefault();
        worker.terminate();
        reject(new Error(`The V8 worker failed: ${event.message}`));
      };
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "ready") {
          if (message.type === "warm") supplies.keep(data.bytecode);
          resolve(undefined);
        } else if (data.type === "done") resolve(data.ending);
        else if (data.type === "asset") void answer(data.id, () => supplies.text(data.path));
        else if (data.type === "started") link?.started();
        else if (data.type === "resting") link?.resting?.();
        else if (data.type === "log") link?.log(data.line);
        else if (link) void answer(data.id, () => link.call(data.method, data.input));
      };
      post(message, given);
    });

  const bytecode = supplies.bytecodeOf([ASSETS.prelude, ...bundles.map(bundlePath)]);
  await order({ type: "warm", bundles, files, bytecode }, files.bytes);
  return {
    async run(plan, link, namesBytes) {
      const bytecode = supplies.bytecodeOf(plan.bundles.filter((name) => !bundles.includes(name)).map(bundlePath));
      try {
        return link.signal?.aborted
          ? undefined
          : await order({ type: "run", plan, namesBytes, bytecode }, namesBytes, link);
      } finally {
        worker.terminate();
      }
    },
  };
}

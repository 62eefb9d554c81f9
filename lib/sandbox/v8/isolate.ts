import { messageOf } from "@/lib/flow/step-error";
import type { Plan } from "../javascript/plan";
import { reasonOf, type Ending } from "../javascript/session";
import type { Assets, Link, Packet } from "../sandbox";
import type { FromWorker, ToWorker } from "./messages";

export interface Isolate {
  /** For one run only. It gives nothing when the run is cancelled, and the worker may then still be computing. */
  run(plan: Plan, link: Link): Promise<Ending | undefined>;
}

/** Starts a worker, and resolves when it has the prelude and these bundles loaded. */
export async function startIsolate(workerUrl: string, text: Assets["text"], bundles: string[]): Promise<Isolate> {
  const worker = new Worker(workerUrl, { type: "module" });
  const post = (message: ToWorker) => worker.postMessage(message);

  async function answer(id: number, ask: () => Promise<Packet | string>) {
    try {
      post({ type: "answer", id, answer: await ask() });
    } catch (error) {
      post({ type: "refusal", id, message: messageOf(error), reason: reasonOf(error) });
    }
  }

  /** Serves the worker until it has done what it was told. */
  const order = (message: ToWorker, link?: Link) =>
    new Promise<Ending | undefined>((resolve, reject) => {
      link?.signal?.addEventListener("abort", () => resolve(undefined));
      worker.onerror = (event) => {
        event.preventDefault();
        worker.terminate();
        reject(new Error(`The V8 worker failed: ${event.message}`));
      };
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "ready") resolve(undefined);
        else if (data.type === "done") resolve(data.ending);
        else if (data.type === "asset") void answer(data.id, () => text(data.path));
        else if (data.type === "started") link?.started();
        else if (data.type === "resting") link?.resting?.();
        else if (data.type === "log") link?.log(data.line);
        else if (link) void answer(data.id, () => link.call(data.method, data.input));
      };
      post(message);
    });

  await order({ type: "warm", bundles });
  return {
    async run(plan, link) {
      try {
        return link.signal?.aborted ? undefined : await order({ type: "run", plan }, link);
      } finally {
        worker.terminate();
      }
    },
  };
}

import { ApiError, isPageType, pagePathOf, webhookPathOf, type CaptureEvent } from "@/lib/sdk";
import { triggerConfigOf } from "@/lib/steps/trigger";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import type { Draft, Published } from "../../db";
import { PathTable } from "./path-table";

export interface Listener {
  flowId: string;
  projectId: string;
  name: string;
  path: string;
  config: TriggerConfig;
}

export interface Hook extends Listener {
  published: Published;
}

export type CallNews = Exclude<CaptureEvent, { type: "listening" }>;

/** Someone in the editor who is waiting for the next real call. */
export interface Capture extends Listener {
  deliver(news: CallNews): void;
}

/** Makes a capture known to other servers. Gives the function that ends it there. */
type ShareCapture = (capture: Capture) => Promise<() => Promise<void>>;

function listenerOf(flowId: string, { projectId, flow, hookId }: Draft | Published): Listener {
  const config = triggerConfigOf(flow);
  return {
    flowId,
    projectId,
    name: flow.name,
    path: isPageType(config.type) ? pagePathOf(config.type, config.path, hookId) : webhookPathOf(config.path, hookId),
    config,
  };
}

/** Who listens under /hooks/, /forms/ and /chat/. It is held in memory, so a call costs no look-up in the database. */
export function createWebhooks() {
  const hooks = new PathTable<Hook>();
  const captures = new PathTable<Capture>();
  const removers = new Map<string, () => void>();
  let share: ShareCapture | undefined;
  const addCapture = (capture: Capture) => captures.add(capture.path, capture);

  function freeListenerOf(draft: Draft): Listener {
    const listener = listenerOf(draft.id, draft);
    const { flowId, projectId, path, config } = listener;
    for (const other of hooks.at(path)) {
      const method = isPageType(config.type) ? "GET" : config.methods.find((one) => other.config.methods.includes(one));
      if (!method || other.flowId === flowId) continue;
      const holder = other.projectId === projectId ? `The flow "${other.name}"` : "A flow of another project";
      const message = `${holder} already answers ${method} ${other.path}. Choose another path, or unpublish that flow.`;
      throw new ApiError(409, "PATH_TAKEN", message);
    }
    return listener;
  }

  return {
    match: (segments: string[]) => ({ hooks: hooks.match(segments), captures: captures.match(segments) }),

    /** The draft's path. Throws if another published flow answers it for one of the same methods. */
    freePathOf: (draft: Draft): string => freeListenerOf(draft).path,

    add(published: Published): void {
      const hook = { ...listenerOf(published.flowId, published), published };
      removers.set(hook.flowId, hooks.add(hook.path, hook));
    },

    remove(flowId: string): void {
      removers.get(flowId)?.();
      removers.delete(flowId);
    },

    addCapture,
    shareCapturesBy: (given: ShareCapture) => void (share = given),

    async *capture(draft: Draft, signal: AbortSignal): AsyncGenerator<CaptureEvent> {
      if (draft.trigger !== "webhook") throw new ApiError(409, "CONFLICT", "This flow's trigger is not a webhook.");
      const listener = freeListenerOf(draft);
      // Anyone can call, so only the latest refusal is held.
      let news: CallNews | undefined;
      let wake = () => {};
      function deliver(latest: CallNews): void {
        if (news?.type !== "captured") news = latest;
        wake();
      }
      signal.addEventListener("abort", () => wake());
      const stop = addCapture({ ...listener, deliver });
      let unshare: (() => Promise<void>) | undefined;
      try {
        unshare = await share?.({ ...listener, deliver });
        yield { type: "listening", webhookPath: listener.path };
        while (!signal.aborted && news?.type !== "captured") {
          const refusal = news;
          news = undefined;
          if (refusal) yield refusal;
          else await new Promise<void>((resolve) => (wake = resolve));
        }
      } finally {
        stop();
        await unshare?.();
      }
      if (news) yield news;
    },
  };
}

export type Webhooks = ReturnType<typeof createWebhooks>;

import { z } from "zod";
import { triggerOf } from "@/lib/flow/graph";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import { inputCtxOf, setInputCtx } from "../edits/fields";

/** Edits that the server has not confirmed. */
export interface Draft {
  flow: Flow;
  /** The revision that the edits started from. */
  revision: number;
  /** A save on that revision that was never answered. The server may have stored it. */
  unanswered?: Flow;
}

/** A flow without its Input ctx when that is as in `saved`: it can be many megabytes, and it rarely changes. */
export function slim(flow: Flow, saved: Flow): { flow: Flow; keepSample: boolean } {
  const sample = triggerOf(flow)?.config.sample;
  const keepSample = sample !== undefined && sample === inputCtxOf(saved);
  return { flow: keepSample ? setInputCtx(flow, undefined) : flow, keepSample };
}

const slimSchema = z.object({ flow: z.unknown(), keepSample: z.boolean() });
const storedSchema = z.object({
  at: z.number(),
  revision: z.int(),
  latest: slimSchema,
  unanswered: slimSchema.optional(),
});

/** Each opening of the editor writes under a name of its own, so two tabs never share a draft. */
export function createLocalDrafts(storage: () => Storage, flowId: string, load: (value: unknown) => Flow) {
  const prefix = `runnel.draft.${flowId}.`;
  let name = prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");

  function read(key: string, saved: Flow) {
    const widen = (stored: z.infer<typeof slimSchema>) => {
      const flow = load(stored.flow);
      return stored.keepSample ? setInputCtx(flow, inputCtxOf(saved)) : flow;
    };
    try {
      const { at, revision, latest, unanswered } = storedSchema.parse(
        parseJson(storage().getItem(key) ?? "", Infinity),
      );
      return [{ key, at, draft: { revision, flow: widen(latest), unanswered: unanswered && widen(unanswered) } }];
    } catch {
      // Left in place: the version of Runnel that wrote it may still read it.
      return [];
    }
  }

  /** Storage may be full, or switched off. */
  function attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(storage());
    } catch {
      return undefined;
    }
  }

  return {
    /** Takes over the newest draft that an earlier visit left. */
    recover(saved: Flow): Draft | undefined {
      const keys = attempt((all) => Array.from({ length: all.length }, (_, at) => all.key(at) as string)) ?? [];
      const drafts = keys.filter((key) => key.startsWith(prefix)).flatMap((key) => read(key, saved));
      const [newest] = drafts.sort((a, b) => b.at - a.at);
      if (!newest) return undefined;
      const moved = attempt((all) => {
        all.setItem(name, all.getItem(newest.key) as string);
        all.removeItem(newest.key);
        return true;
      });
      if (!moved) name = newest.key;
      return newest.draft;
    },
    /** Returns whether the browser kept it. */
    write({ flow, revision, unanswered }: Draft, saved: Flow): boolean {
      const stored = {
        at: Date.now(),
        revision,
        latest: slim(flow, saved),
        unanswered: unanswered && slim(unanswered, saved),
      };
      return attempt((all) => (all.setItem(name, stringifyJson(stored)), true)) ?? false;
    },
    clear: () => attempt((all) => all.removeItem(name)),
  };
}

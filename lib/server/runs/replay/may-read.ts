import { valueAt } from "@/lib/flow/json";
import type { Call } from "@/lib/flow/record";
import type { Recording } from "@/lib/flow/schema";
import type { Actor } from "../../base/actor";
import { permitOf } from "../../project/collections/rules";
import type { Database } from "../../db";

/**
 * Why the caller may not be given a recording, if that is so. A run may have had rights that they lack, and a draft
 * could print whatever that run read. What a tool read is not recorded, so it may have been any collection.
 */
export async function withheldReason(db: Database, actor: Actor, recording: Recording): Promise<string | undefined> {
  if (actor.role === "owner") return undefined;
  const { collection: all } = await db.resources.catalog(actor.projectId);
  function isClosed(name: string): boolean {
    const rules = all.get(name)?.settings.rules;
    return !rules || permitOf(rules, actor, "read") !== "all";
  }
  function closedTo({ method, args, result }: Call): string | undefined {
    if (result === undefined) return undefined;
    if (method.startsWith("collections.")) return [String(valueAt(args, ["name"]))].find(isClosed);
    return method === "tool.call" ? [...all.keys()].find(isClosed) : undefined;
  }
  const calls = Object.values(recording).flatMap((exchanges) => exchanges.flatMap(({ calls = [] }) => calls));
  const name = calls.map(closedTo).find((found) => found !== undefined);
  return name && `This run may hold records of "${name}", and you may not read all of those. An owner can replay it.`;
}

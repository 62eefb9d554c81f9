import type { z } from "zod";
import type { Json } from "@/lib/flow/json";
import { formatPath, type Path } from "@/lib/flow/json";
import type { StepStats } from "@/lib/flow/record";
import type { Grants } from "@/lib/script/job";

/** What one script's calls share. */
export interface Session {
  grants: Grants;
  counts: Pick<StepStats, "fetchCount" | "dbQueryCount">;
  warn(text: string): void;
  /** Aborts when the script has ended. Whatever a capability holds is released on it. */
  signal: AbortSignal;
}

export type Method = (args: Json) => Promise<Json> | Json;

/** Gives a script's bridge some methods. Each must check the session's grants itself: the guest is not trusted. */
export type Capability = (session: Session) => Record<string, Method>;

export const method =
  <Args>(schema: z.ZodType<Args>, handle: (args: Args) => Promise<Json> | Json): Method =>
  (args) => {
    const { data, error } = schema.safeParse(args);
    if (!error) return handle(data);
    throw new Error(
      error.issues.map(({ path, message }) => `${formatPath(path as Path) || "arguments"}: ${message}`).join("; "),
    );
  };

// Answering a wait, whether by its link or through the API.
import { z } from "zod";
import { readForm } from "@/lib/flow/form";
import type { Json } from "@/lib/flow/json";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import type { Question } from "@/lib/steps/answer";
import type { Verdict } from "@/lib/steps/approval";
import type { Actor } from "../../base/actor";
import type { ShownWait, WaitState } from "../../db/wait-store";
import type { Services } from "../services";

export interface Target extends Pick<ShownWait, "place" | "kind" | "turn" | "question"> {
  runId: string;
  projectId: string;
}

export const refusalFor = (state: Exclude<WaitState, "open">): ApiError =>
  state === "answered"
    ? new ApiError(409, "CONFLICT", "This has already been answered, and only the first answer counts.")
    : new ApiError(410, "EXPIRED", "This can no longer be answered: its time ran out, or its run has ended.");

/** A run whose time is up may not have woken yet. */
export function assertOpen({ state, dueAtMs }: ShownWait): void {
  if (state !== "open") throw refusalFor(state);
  if (dueAtMs !== null && dueAtMs <= Date.now()) throw refusalFor("expired");
}

export class InvalidValues extends ApiError {
  constructor(readonly faults: ReadonlyMap<string, string>) {
    const listed = [...faults].slice(0, 10).map(([name, fault]) => `${name.slice(0, 100)}: ${fault}`);
    super(422, "INVALID_ANSWER", `The answer's values are not valid. ${listed.join(" ")}`);
  }
}

const verdictSchema = z.strictObject({ approved: z.boolean(), values: jsonObjectSchema.nullish() });

/** Whoever rejects need not fill anything in. */
export function verdictOf({ fields }: Question, sent: Json, by: string | null): Verdict {
  const { data } = verdictSchema.safeParse(sent);
  if (!data)
    throw new ApiError(
      400,
      "BAD_REQUEST",
      'Send {"approved": true} or {"approved": false}, with any fields in "values".',
    );
  const { values, faults } = readForm(fields, data.values ?? {}, { mayBeEmpty: !data.approved });
  if (faults.size > 0) throw new InvalidValues(faults);
  return { approved: data.approved, values, by, at: new Date().toISOString() };
}

export const emailOf = ({ access }: Services, actor?: Actor): string | null =>
  actor ? access.userOf(actor).email : null;

/** Throws unless this is the answer that counts. */
export async function submit(
  { db, runs }: Services,
  { runId, projectId, ...wait }: Target,
  answer: Json,
): Promise<void> {
  const state = await db.waits.answer({ runId, projectId }, wait, answer);
  if (state) throw refusalFor(state);
  runs.poke();
}

// Answering a wait, whether by its link or through the API.
import { z } from "zod";
import { readForm } from "@/lib/flow/form";
import { valueAt, type Json } from "@/lib/flow/json";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import type { Question } from "@/lib/steps/answer";
import type { Verdict } from "@/lib/steps/approval";
import type { Actor } from "../../base/actor";
import type { ShownWait } from "../../db/wait-store";
import type { Services } from "../services";

export interface Target extends Pick<ShownWait, "place" | "kind" | "turn" | "question"> {
  runId: string;
  projectId: string;
}

export const expired = () =>
  new ApiError(410, "EXPIRED", "This can no longer be answered: its time ran out, or its run has ended.");

/** Whoever presses twice sees only this, and must learn which answer counted. An approval for members tells nothing. */
async function answered({ db }: Services, runId: string, { place, question }: Pick<Target, "place" | "question">) {
  const verdict = question?.approvers === "anyone" ? await db.waits.answerOf(runId, place) : null;
  const how = verdict === null ? "answered" : valueAt(verdict, ["approved"]) ? "approved" : "rejected";
  return new ApiError(409, "CONFLICT", `This has already been ${how}, and only the first answer counts.`);
}

/** A run whose time is up may not have woken yet. */
export async function assertOpen(services: Services, runId: string, wait: ShownWait): Promise<void> {
  if (wait.state === "answered") throw await answered(services, runId, wait);
  if (wait.state !== "open" || (wait.dueAtMs ?? Infinity) <= Date.now()) throw expired();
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
export async function submit(services: Services, { runId, projectId, ...wait }: Target, answer: Json): Promise<void> {
  const state = await services.db.waits.answer({ runId, projectId }, wait, answer);
  if (state) throw state === "answered" ? await answered(services, runId, wait) : expired();
  services.runs.poke();
}

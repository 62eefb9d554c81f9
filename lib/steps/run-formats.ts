import { z } from "zod";
import type { Json } from "@/lib/flow/json";
import { StepError, stepError } from "@/lib/flow/step-error";
import { FORMATS_JOB, type Answer, type Reading, type Request } from "@/lib/formats/job";
import { runScript, type ScriptContext } from "./run-script";

export const separatorSchema = z.string().regex(/^[^"\r\n\uFEFF]*$/, "A quote or a line break cannot separate cells");

/** Reads or writes a file in the sandbox. `opening` begins each error, as in "The file cannot be read." */
export async function runFormats(
  context: ScriptContext,
  request: Request,
  content: Json,
  opening: string,
): Promise<Reading> {
  const job = { ...FORMATS_JOB, names: { request, content } };
  const { value } = await runScript(context, { ...job, runtime: "v8" }).catch((error: unknown) => {
    if (!(error instanceof StepError)) throw error;
    // The line and stack are those of Runnel's own script.
    const { line, column, message, ...failure } = error.failure;
    throw new StepError({ ...failure, message: `${opening} ${message.replace(/^The script\b/, "It")}`, stack: "" });
  });
  const answer = value as Answer;
  if ("refusal" in answer) throw stepError(answer.refusal.reason, `${opening} ${answer.refusal.message}`);
  return answer;
}

import type { Json, JsonObject } from "@/lib/flow/json";
import { StepError, stepError } from "@/lib/flow/step-error";
import { schemaJob } from "@/lib/script/schema-job";
import { runScript, type ScriptContext } from "../run-script";

/** What is wrong with the value, if anything. `whose` begins the error for a schema that cannot be used. */
export async function faultAgainst(context: ScriptContext, schema: JsonObject, value: Json, whose: string) {
  try {
    return (await runScript(context, schemaJob(schema, value))).value as string | null;
  } catch (error) {
    if (!(error instanceof StepError) || error.failure.reason !== "exception") throw error;
    throw stepError("config", `${whose} cannot be used: ${error.message.split("\n")[0]}`);
  }
}

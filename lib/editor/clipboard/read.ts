import { loadFlow } from "@/lib/engine/load-flow";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, formatBytes } from "@/lib/flow/limits";
import { exportsIn } from "@/lib/flow/n8n-export";
import { FORMAT_VERSION, TEMPLATE_ROOTS, type Flow } from "@/lib/flow/schema";
import { reread } from "@/lib/flow/text";
import { fromForeignStep } from "@/lib/steps/code/foreign";
import { freeName } from "../ids";
import { readCode } from "./read-code";

const looksLikeJson = (text: string) => /^\s*(\[\s*)?\{\s*"/.test(text);

function stepIn(value: Json): JsonObject | undefined {
  const foreign = fromForeignStep(value);
  return (
    foreign ??
    (isJsonObject(value) && typeof value.kind === "string" && ("config" in value || "key" in value) ? value : undefined)
  );
}

/** Steps from other products often have no key: one is made from the name, or else the kind. */
function withKeys(steps: JsonObject[]): JsonObject[] {
  const taken = new Set<Json | undefined>([...TEMPLATE_ROOTS, ...steps.map(({ key }) => key)]);
  return steps.map((step) => {
    if (step.key !== undefined) return step;
    const words = (text: Json | undefined) =>
      typeof text === "string"
        ? text
            .toLowerCase()
            .match(/\p{L}[\p{L}\d]*/gu)
            ?.join("_")
        : undefined;
    const key = freeName(words(step.name) ?? words(step.kind) ?? "step", taken);
    taken.add(key);
    return { ...step, key };
  });
}

function readJson(value: Json): Flow {
  if (isJsonObject(value) && value.runnel !== undefined) return loadFlow(value);
  const graph = isJsonObject(value) && Array.isArray(value.steps) ? value : undefined;
  const listed = [graph?.steps ?? value].flat();
  const steps = listed.map(stepIn);
  if (!steps.some(Boolean))
    throw new Error("This JSON holds no steps. To test the flow on it, paste it as a step's Input ctx.");
  const unknown = steps.indexOf(undefined);
  if (unknown >= 0) throw new Error(`Entry ${unknown + 1} of ${steps.length} is not a step that Runnel knows.`);
  return loadFlow({ runnel: FORMAT_VERSION, steps: withKeys(steps as JsonObject[]), edges: graph?.edges ?? [] });
}

/** The n8n export that pasted text is, if it is one. The server converts it. */
export function workflowIn(pasted: string): Json | undefined {
  if (!pasted.includes('"nodes"') || pasted.length > DEFAULT_SIZE_LIMITS.requestBytes) return undefined;
  try {
    const value = parseJson(reread(pasted));
    return exportsIn(value).length > 0 ? value : undefined;
  } catch (error) {
    if (error instanceof JsonTextError) return undefined;
    throw error;
  }
}

/** The steps in pasted text: a flow file, steps of ours or of other products, or a script. Throws if it has none. */
export function readPasted(pasted: string): Flow {
  const text = reread(pasted);
  const { requestBytes, codeBytes } = DEFAULT_SIZE_LIMITS;
  if (!text.trim()) throw new Error("The clipboard holds no text.");
  if (text.length > requestBytes)
    throw new Error(`The text is larger than ${formatBytes(requestBytes)}, the limit for a flow.`);
  try {
    return readJson(parseJson(text));
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    if (looksLikeJson(text) || error.reason === "size")
      throw new Error(`This JSON cannot be read: ${error.message}.`, { cause: error });
  }
  if (text.length > codeBytes)
    throw new Error(`The text is larger than ${formatBytes(codeBytes)}, the limit for a step's code.`);
  const config = readCode(text);
  if (!config) throw new Error("This is neither steps nor JavaScript, TypeScript or Python.");
  return loadFlow({ runnel: FORMAT_VERSION, steps: [{ key: "code", kind: "code", config }] });
}

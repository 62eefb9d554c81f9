import { valueAt } from "@/lib/flow/json";
import { messageOf } from "@/lib/flow/step-error";
import type { ModelList } from "@/lib/sdk/connections";
import { assertSucceeded, readBody } from "@/lib/steps/http/response";
import { createRunSecrets } from "../credentials/run-secrets";
import type { Vault } from "../credentials/vault";
import { ANTHROPIC_VERSION, pathUnder } from "./address";

const TIMEOUT_MS = 15_000;

export async function listModels(
  vault: Vault,
  { projectId, name, baseUrl }: { projectId: string; name: string; baseUrl: string },
  isAnthropic: boolean,
): Promise<ModelList> {
  const { limits } = vault.egress;
  const { http } = createRunSecrets(vault, projectId, vault.egress, limits);
  const url = pathUnder(baseUrl, isAnthropic ? "/models?limit=1000" : "/models", isAnthropic);
  const headers = isAnthropic ? ANTHROPIC_VERSION : {};
  try {
    const request = { method: "GET", url, headers, connection: name, timeoutMs: TIMEOUT_MS, secrets: [] };
    const response = await http(request, new AbortController().signal);
    assertSucceeded(response);
    const body = await readBody(response, limits);
    const list = valueAt(body, ["data"]) ?? body;
    if (!Array.isArray(list)) throw new Error("The answer is not a list of models.");
    const ids = list.map((one) => valueAt(one, ["id"])).filter((id) => typeof id === "string");
    return { models: [...new Set(ids)].sort(), problem: null };
  } catch (error) {
    return { models: [], problem: messageOf(error) };
  }
}

import { transfer, wrap, type Remote } from "comlink";
import { declareEnvironment } from "@/lib/editor/completion/declarations";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import type { CompleteScript } from "@/lib/editor/completion/expression";
import type { PythonLibrary } from "@/lib/editor/completion/python-library";
import type { ScriptText, StandardTypes } from "@/lib/editor/completion/typescript/project";
import type { ScriptService } from "@/lib/editor/completion/typescript/service";
import type { Read } from "@/lib/editor/debugger/path-at";
import type { Model } from "./load-monaco";
import { loadOnce } from "./load-once";

/** What each model's script can read. Providers are registered once, and look here. */
export const environments = new WeakMap<Model, ScriptEnvironment>();

/** While a model's script is being debugged: the value of what its code reads. */
export const valueHovers = new WeakMap<Model, (read: Read) => Promise<string | undefined>>();

export const environmentOf = (model: Model): ScriptEnvironment => environments.get(model) ?? { names: [] };

async function fetchJson<Value>(url: string): Promise<Value> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return (await response.json()) as Value;
}

export const pythonLibrary = loadOnce(() => fetchJson<PythonLibrary>("/sandbox/python/stdlib.json"));

export const typescriptService = loadOnce(async (): Promise<Remote<ScriptService>> => {
  const worker = new Worker("/monaco/typescript.worker.js", { type: "module" });
  const failed = new Promise<never>((_, reject) => (worker.onerror = () => reject(new Error("The worker failed."))));
  const { port1, port2 } = new MessageChannel();
  const start = wrap<(standard: StandardTypes, port: MessagePort) => void>(worker);
  try {
    const types = fetchJson<StandardTypes>("/monaco/standard-types.json");
    await Promise.race([failed, types.then((standard) => start(standard, transfer(port2, [port2])))]);
  } catch (error) {
    worker.terminate();
    throw error;
  }
  return wrap<ScriptService>(port1);
});

export const completeScript: CompleteScript = async (script, offset) =>
  (await typescriptService()).complete(script, offset);

export function scriptOf(model: Model): ScriptText {
  const code = model.getValue();
  const environment = environmentOf(model);
  return {
    code,
    language: model.getLanguageId() === "typescript" ? "typescript" : "javascript",
    declarations: declareEnvironment(environment, code),
    network: environment.features?.fetch === true,
  };
}

import { isJsonObject, valueAt, type Json, type JsonDraft } from "@/lib/flow/json";

/** Where a flow holds a script: `config.code`, of a code step or of one of its fallbacks. */
export interface ScriptPlace {
  key: string;
  /** Counts from 1. */
  fallback?: number;
  language: Json | undefined;
  config: JsonDraft;
}

function listAt(value: Json | undefined, ...path: string[]): readonly Json[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

/** Loops included. The flow need not be valid, as a file is not until its scripts have been read into it. */
export function scriptPlaces(graph: unknown): ScriptPlace[] {
  return listAt(graph as Json, "steps").flatMap((step) => {
    const kind = valueAt(step, ["kind"]);
    if (kind === "loop") return scriptPlaces(valueAt(step, ["config", "body"]));
    if (kind !== "code") return [];
    const key = String(valueAt(step, ["key"]));
    const language = valueAt(step, ["config", "language"]);
    return [step, ...listAt(step, "onError", "fallbacks")].flatMap((holder, at) => {
      const config = valueAt(holder, ["config"]);
      return isJsonObject(config)
        ? [{ key, fallback: at || undefined, language: config.language ?? language, config }]
        : [];
    });
  });
}

/** The path in `"code": {"file": PATH}`, with the slashes that every system takes. */
export function scriptFileOf({ config }: ScriptPlace): string | undefined {
  const file = valueAt(config, ["code", "file"]);
  return typeof file === "string" ? file.trim().replaceAll("\\", "/") : undefined;
}

/** Git and editors change line ends as they please, and none of the languages tells them apart. */
export const withPlainLineEnds = (code: string): string => code.replace(/\r\n?/g, "\n");

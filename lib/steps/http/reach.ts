import { ANY, targets, type Target } from "@/lib/actions/targets";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { parseTemplate, pathsOf, placeholdersIn, type Placeholder } from "@/lib/flow/template-syntax";
import type { Surroundings } from "../define-step";
import type { HttpConfig } from "./config";

const UNKNOWN = "\0";

/** The flow's variables are fixed in a version. Any other placeholder in or before the host can aim a request anywhere. */
function hostOf(url: string, vars: JsonObject, hasBaseUrl: boolean): string | undefined {
  function fill(placeholder: Placeholder) {
    const [path = []] = pathsOf(placeholder);
    const value = valueAt({ vars }, path);
    return typeof value === "string" || typeof value === "number" ? String(value) : UNKNOWN;
  }
  const text = parseTemplate(url.trim())
    .map((part) => (typeof part === "string" ? part : fill(part)))
    .join("")
    // A user and a password are percent-encoded, and cannot change the host.
    .replace(/^(https?:\/\/)[^/?#\\]*@/i, "$1");
  const origin = /^[^/?#]*(\/\/[^/?#]*)?/.exec(text)?.[0] ?? "";
  if (origin.includes(UNKNOWN)) return ANY;
  if (URL.canParse(origin)) return new URL(origin).host;
  return hasBaseUrl || !text ? undefined : origin;
}

export function httpReach(
  { url, connection, query, headers, body = null }: HttpConfig,
  { vars }: Surroundings,
): Target[] {
  const secrets = placeholdersIn([url, query, headers, body])
    .flatMap(pathsOf)
    .flatMap(([root, name = ANY]) => (root === "secrets" ? String(name) : []));
  return [
    ...targets("host", hostOf(url, vars, !!connection)),
    ...targets("connection", connection),
    ...targets("secret", ...secrets),
  ];
}

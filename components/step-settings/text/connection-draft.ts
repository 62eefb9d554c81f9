import type { ConnectionValues } from "@/components/resources/connections/connection-form";
import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import { decode } from "js-base64";
import type { Connection } from "@/lib/sdk";

const CREDENTIAL_HEADER = /^authorization$|api-?key|token|secret/i;

/** A connection may name secrets, and has no data of a run to fill anything else from. */
const isFixed = (text: string) => !text.replace(/\{\{\s*secrets\.\w+\s*\}\}/g, "").includes("{{");

function authOf(header: string, value: string): Partial<ConnectionValues> {
  const [, scheme = "", rest = ""] = (/^authorization$/i.test(header) && /^(\w+) +(.+)$/.exec(value)) || [];
  if (/^bearer$/i.test(scheme)) return { type: "bearer", credential: rest };
  const isBasic = /^basic$/i.test(scheme) && /^(?:[\w+/]{4})*(?:[\w+/]{2}==|[\w+/]{3}=)?$/.test(rest);
  const [, user, credential] = (isBasic && /^([^:]*):(.*)$/.exec(decode(rest))) || [];
  return user === undefined ? { type: "header", header, credential: value } : { type: "basic", user, credential };
}

/** What a step's URL and headers say of a new connection. Once that holds the credential, the step drops it. */
export function draftOfStep({ url, headers: given }: JsonObject) {
  const [, origin] = /^\s*(https?:\/\/[^/?#{}@\s]+)(?:[/?#]|\s*$)/i.exec(typeof url === "string" ? url : "") ?? [];
  const headers = isJsonObject(given) ? Object.entries(given) : [];
  const [header, value] =
    headers.find(([name, text]) => CREDENTIAL_HEADER.test(name) && typeof text === "string" && text && isFixed(text)) ??
    [];
  const labels = origin && URL.canParse(origin) ? new URL(origin).hostname.split(".") : [];
  const name = labels.slice(0, -1).find((label) => /^[a-z]/.test(label) && !/^(api|www|app)$/.test(label));
  const auth = header ? authOf(header, String(value).trim()) : {};
  return {
    draft: origin || header ? { name, baseUrl: origin ?? "", ...auth } : undefined,
    changesFor(saved: Connection) {
      if (!header || saved.type !== "http" || saved.auth.type === "none") return {};
      const left = headers.filter(([other]) => other !== header);
      return { headers: left.length > 0 ? Object.fromEntries(left) : undefined };
    },
  };
}

import { isCredentialHeader } from "@/lib/flow/credential-headers";
import type { JsonDraft, JsonObject } from "@/lib/flow/json";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { HTTP_METHODS, METHODS_WITH_BODY } from "@/lib/steps/http/config";
import { joinData, readData, readPairs, readParts } from "./body";
import { optionsIn, type Option } from "./options";
import { createTexts, shown, type OfferedSecret, type Texts } from "./texts";
import { VARIABLE, wordsOf } from "./words";

export interface PastedRequest {
  /** An HTTP step's. It names each credential as a secret, and holds none. */
  config: JsonObject;
  /** Those that the project lacks. */
  secrets: OfferedSecret[];
  remarks: string[];
}

const AS_HEADERS: Record<string, (value: string) => Option> = {
  header(line) {
    const [, name = "", value = ""] = /^([^:;]*)[:;]?(.*)$/s.exec(line) ?? [];
    return [name.trim(), value.trim()];
  },
  cookie: (value) => ["Cookie", value.includes("=") ? value : ""],
  "user-agent": (value) => ["User-Agent", value],
  referer: (value) => ["Referer", value],
  range: (value) => ["Range", `bytes=${value}`],
  "oauth2-bearer": (value) => ["Authorization", `Bearer ${value}`],
};

/** The step sends its own, or they are about the browser that the command was copied from. */
const LEFT_OUT =
  /^(:|$|sec-|(host|connection|content-length|idempotency-key|accept-encoding|te|priority|dnt|upgrade-insecure-requests)$)/i;
const FROM_CACHE = /^if-(none-match|modified-since)$/i;
const NOT_TAKEN = ["insecure", "proxy", "cert", "key", "cacert", "resolve"];
/** Telegram's, and those in the address of a webhook of Slack or Discord. */
const TOKEN_IN_PATH =
  /(?<=\.telegram\.org\/bot|hooks\.slack\.com\/services\/\w+\/\w+\/|discord\.com\/api\/webhooks\/\d+\/)([^/]+)/;

function headersIn(options: Option[]): Map<string, Option> {
  const json: Option[] = options.some(([name]) => name === "json")
    ? [
        ["Content-Type", "application/json"],
        ["Accept", "application/json"],
      ]
    : [];
  const given = options.flatMap(([name, value]) => (AS_HEADERS[name] ? [AS_HEADERS[name](value)] : []));
  const isFromBrowser = given.some(([name]) => /^sec-/i.test(name));
  const own = new Map<string, Option>();
  for (const [name, value] of given) {
    if (!value || LEFT_OUT.test(name) || (isFromBrowser && FROM_CACHE.test(name))) continue;
    const key = name.toLowerCase();
    own.set(key, [name, [own.get(key)?.[1], value].filter(Boolean).join(key === "cookie" ? "; " : ", ")]);
  }
  return new Map([...json.map((header): [string, Option] => [header[0].toLowerCase(), header]), ...own]);
}

function headerTemplate([name, value]: Option, texts: Texts): string {
  if (!isCredentialHeader(name, value)) return texts.literal(value);
  const [, scheme = "", key = value] = (/authorization/i.test(name) && /^([\w-]+ +)(.+)$/s.exec(value)) || [];
  return scheme + texts.secret(/authorization/i.test(name) ? "token" : name, key);
}

/** As it is written before the host. Many APIs take a key as the user, with no password or a filler. */
function userTemplate(pair: string, texts: Texts): string {
  const [, user = "", password = ""] = /^([^:]*):?(.*)$/s.exec(pair) ?? [];
  if (password.length <= 1 && pair.includes(":")) return `${texts.secret("key", user)}:${password}@`;
  const name = user.includes(VARIABLE) ? texts.secret("user", user) : encodeURIComponent(user);
  return `${name}:${texts.secret("password", password)}@`;
}

/** Throws when no HTTP step can do what the command does. `taken` are the names of the project's secrets. */
export function readCurl(pasted: string, taken: readonly string[] = []): PastedRequest {
  const options = optionsIn(wordsOf(pasted));
  const all = (pattern: RegExp) => options.filter(([name]) => pattern.test(name));
  const last = (wanted: string) => options.findLast(([name]) => name === wanted)?.[1];
  const [address, another] = all(/^url$/).map(([, value]) => value);
  if (address === undefined) throw new Error("The curl command has no URL.");
  if (another !== undefined)
    throw new Error(`The curl command has a second URL, "${shown(another).slice(0, 60)}". A quote may be missing.`);

  const [, scheme = "http", user, host = "", path = "", search = ""] =
    /^(?:(\w+):\/\/)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)\??([^#]*)/s.exec(address) ?? [];
  if (!/^https?$/i.test(scheme)) throw new Error(`An HTTP step cannot open ${scheme}:// addresses.`);
  const texts = createTexts(/^[\w.-]+(?=(:\d+)?$)/.exec(host)?.[0] ?? "", taken);
  const remarks = all(new RegExp(`^(${NOT_TAKEN.join("|")})$`)).map(
    ([name]) => `A step has no --${name}, so that was left out.`,
  );

  const [data, parts] = [all(/^(data|json|upload-file)/), all(/^form/)];
  const isInQuery = last("get") !== undefined;
  const hasBody = !isInQuery && data.length + parts.length > 0;
  const usual = last("head") !== undefined ? "HEAD" : last("upload-file") ? "PUT" : hasBody ? "POST" : "GET";
  const method = last("request")?.toUpperCase() ?? usual;
  if (!HTTP_METHODS.some((known) => known === method)) throw new Error(`An HTTP step cannot send ${shown(method)}.`);
  if (hasBody && !METHODS_WITH_BODY.includes(method))
    remarks.push(`A step sends no body with ${method}. Choose POST, or move it to the query.`);

  const pair =
    last("user") ?? (user && [...new URLSearchParams(`=${user.replace(/[+&]/g, encodeURIComponent)}`).values()][0]);
  const query = readPairs([search, joinData([...(isInQuery ? data : []), ...all(/^url-query$/)])].join("&"), texts);
  const rest = `${host}${path}`
    .split(TOKEN_IN_PATH)
    .map((part, at) => (at === 1 ? texts.secret("token", part) : texts.literal(part)));
  const url = `${scheme.toLowerCase()}://${pair ? userTemplate(pair, texts) : ""}${rest.join("")}`;
  const config: JsonDraft = {
    ...(method !== "GET" && { method }),
    url: typeof query === "string" ? `${url}?${query}` : url,
  };
  if (typeof query !== "string" && Object.keys(query).length > 0) config.query = query;

  const headers = headersIn(options);
  const written = headers.get("content-type")?.[1];
  const body = !hasBody
    ? {}
    : parts.length > 0
      ? readParts(parts, texts, remarks)
      : readData(data, mediaTypeOf(written), texts, remarks);
  // The body's type says the same, and a form with files needs a boundary of the step's own.
  const isImplied =
    { json: "application/json", form: "application/x-www-form-urlencoded", multipart: written }[
      String(body.bodyType ?? "json")
    ] === written;
  if (hasBody && isImplied) headers.delete("content-type");
  if (headers.size > 0)
    config.headers = Object.fromEntries(
      [...headers.values()].map((header) => [header[0], headerTemplate(header, texts)]),
    );
  const seconds = Number(last("max-time"));
  if (texts.unfilled.size > 0) remarks.push(`Fill in ${[...texts.unfilled].join(", ")}.`);
  return {
    config: { ...config, ...body, ...(seconds > 0 && { timeoutMs: seconds * 1000 }) },
    secrets: texts.secrets,
    remarks: [...new Set(remarks)],
  };
}

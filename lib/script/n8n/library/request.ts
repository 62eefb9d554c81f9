// A request and its items, as the HTTP Request node makes them.
import { bytesOf, helpers } from "./files";
import { fail, isMissing, isObject, type Fields, type Item } from "./values";

export interface Options {
  method?: string;
  url: unknown;
  query?: unknown;
  headers?: unknown;
  /** One of these is the body. The first three take an object, and `json` and `form` text too. */
  json?: unknown;
  form?: unknown;
  multipart?: Fields;
  raw?: unknown;
  /** Of a `raw` body. */
  type?: string;
  /** The name of one of the item's files. In `multipart`, a field may be `{file, name}`, with the name to send it under. */
  file?: string;
  /** By the reply's type, unless given. */
  read?: "json" | "text" | "file";
  into?: string;
  fullResponse?: boolean;
  neverFail?: boolean;
  followRedirects?: boolean;
  timeoutMs?: number;
}

const FILE_TYPES =
  /^(image|audio|video)\/|^application\/(octet-stream|gzip|zip|pdf|msword|vnd\.(?!.*json)|x-(tar|7z|bzip))/;

export function parsed(given: unknown, what: string): unknown {
  try {
    return typeof given === "string" ? JSON.parse(given) : given;
  } catch {
    return fail(`${what} is not valid JSON: ${String(given).slice(0, 200)}`);
  }
}

/** JSON, or the text of it. */
export const parseBody = (given: unknown): unknown => parsed(given, "The body") ?? null;

/** Nested values get brackets, as in `a[0][b]`. */
const pairsOf = (fields: unknown, outer?: string): [string, string][] =>
  Object.entries(fields ?? {}).flatMap(([key, given]: [string, unknown]): [string, string][] => {
    const name = outer === undefined ? key : `${outer}[${key}]`;
    const plain = isObject(given) && typeof given.toJSON === "function" ? (given.toJSON() as unknown) : given;
    if (plain === undefined || name === "") return [];
    return typeof plain === "object" && plain ? pairsOf(plain, name) : [[name, String(plain ?? "")]];
  });

const encoded = (fields: unknown) =>
  pairsOf(fields)
    .map((pair) => pair.map(encodeURIComponent).join("="))
    .join("&");

async function bodyOf(item: Item, options: Options): Promise<[body?: BodyInit, type?: string]> {
  const about = (name: string) => (item.binary?.[name] ?? {}) as { mimeType?: string; fileName?: string };
  const { json, form, multipart, raw, file } = options;
  if ("json" in options) return [JSON.stringify(parsed(json, "The body")), "application/json"];
  if (form !== undefined) return [typeof form === "string" ? form : encoded(form), "application/x-www-form-urlencoded"];
  if (file !== undefined) return [await bytesOf(file), about(file).mimeType];
  if (!multipart)
    return isMissing(raw) ? [] : [typeof raw === "object" ? JSON.stringify(raw) : String(raw), options.type];
  const parts = new FormData();
  for (const [name, given] of Object.entries(multipart).filter(([, one]) => one !== undefined)) {
    if (!isObject(given) || typeof given.file !== "string") parts.append(name, String(given ?? ""));
    else {
      const { mimeType: type, fileName } = about(given.file);
      parts.append(
        name,
        new Blob([await bytesOf(given.file)], { type }),
        (given.name as string | undefined) ?? fileName,
      );
    }
  }
  return [parts];
}

/** `send` is a connection's `fetch`, with which the URL may be relative. */
export async function request(item: Item, options: Options, send?: typeof fetch): Promise<Item[]> {
  const { method = "GET", into = "data", fullResponse, neverFail, followRedirects = true, timeoutMs } = options;
  const [address = ""] = String(options.url ?? "")
    .trim()
    .split("#");
  if (!send && !/^https?:\/\//i.test(address))
    fail(`The URL must begin with http:// or https://, and is "${address}".`);
  const query = encoded(parsed(options.query, "The query"));
  const headers = new Headers(pairsOf(parsed(options.headers, "The headers")));
  const [body, type] = ["GET", "HEAD"].includes(method) ? [] : await bodyOf(item, options);
  if (options.multipart) headers.delete("content-type");
  else if (type && !headers.has("content-type")) headers.set("content-type", type);
  if (!headers.has("accept")) headers.set("accept", "application/json, text/*;q=0.9, */*;q=0.8");
  const response = await (send ?? fetch)(query ? `${address}${address.includes("?") ? "&" : "?"}${query}` : address, {
    ...{ method, headers, body },
    redirect: followRedirects ? "follow" : "manual",
    signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined,
  });
  const { status, statusText } = response;
  if (!response.ok && !neverFail)
    fail(`The request failed with status ${status}: ${(await response.text()).slice(0, 300)}`);

  const given = response.headers.get("content-type") ?? "";
  const read = options.read ?? (/[/+]json/.test(given) ? "json" : FILE_TYPES.test(given) ? "file" : "text");
  const about = fullResponse && {
    headers: Object.fromEntries(response.headers),
    statusCode: status,
    statusMessage: statusText,
  };
  if (read === "file") {
    const name =
      /filename="?([^";]+)/.exec(response.headers.get("content-disposition") ?? "")?.[1] ??
      /\/([^/?]+)(\?|$)/.exec(address.replace(/^.*?\/\/[^/]*/, ""))?.[1];
    const mimeType = given.split(";")[0] || "application/octet-stream";
    const file = await helpers().prepareBinaryData(await response.arrayBuffer(), name, mimeType);
    return [{ json: about || item.json, binary: { ...item.binary, [into]: file } }];
  }
  const text = await response.text();
  if (read === "text") return [{ json: { [into]: text, ...about } }];
  const data = text.trim() === "" ? {} : parsed(text, "The reply");
  if (about) return [{ json: { body: data, ...about } }];
  return (Array.isArray(data) ? data : [data]).map((one: unknown) => ({ json: isObject(one) ? one : { data: one } }));
}

// The members of `this.helpers` that n8n documents for its Code node.
import type { Item } from "@/lib/script/n8n/data";
import { createFiles } from "../files";
import type { GuestHost } from "../host";
import { lacking, refuse } from "./refuse";

type Bytes = { toString(encoding: string): string };
const toBytes = (data: unknown, encoding?: string) =>
  (Reflect.get(globalThis, "Buffer") as { from(data: unknown, encoding?: string): Bytes }).from(data, encoding);

interface RequestOptions {
  url?: string;
  baseURL?: string;
  method?: string;
  headers?: Record<string, string>;
  qs?: Record<string, unknown>;
  body?: unknown;
  json?: boolean;
  auth?: { username: string; password: string };
  encoding?: string;
  timeout?: number;
  returnFullResponse?: boolean;
  ignoreHttpStatusErrors?: boolean;
}

function toQuery(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  const nested = given.find(([, value]) => typeof value === "object");
  if (nested) refuse(`httpRequest cannot tell how to write "${nested[0]}", a list or an object. Give it as text.`);
  return `${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

function parseIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function httpRequest(options: RequestOptions): Promise<unknown> {
  const { url = "", baseURL = "", method = "GET", headers: given, qs = {}, body, json, auth, ...more } = options;
  const { encoding = "json", timeout, returnFullResponse, ignoreHttpStatusErrors, ...unknown } = more;
  for (const name of Object.keys(unknown)) refuse(`Runnel's httpRequest has no option "${name}". Use fetch.`);
  if (!["json", "text", "arraybuffer"].includes(encoding))
    refuse(`Runnel's httpRequest has no encoding "${encoding}".`);

  const target = new URL(
    !baseURL || url.includes("://") ? url : `${baseURL.replace(/\/$/, "")}/${url.replace(/^\//, "")}`,
  );
  target.search = [target.search.slice(1), toQuery(qs)].filter(Boolean).join("&");
  const headers = new Headers(given);
  if (json && !headers.has("accept")) headers.set("accept", "application/json");
  if (auth) headers.set("authorization", `Basic ${toBytes(`${auth.username}:${auth.password}`).toString("base64")}`);
  let content = body as BodyInit | undefined;
  if (Array.isArray(body) || (body as object | undefined)?.constructor === Object) {
    const isForm = headers.get("content-type")?.includes("x-www-form-urlencoded");
    content = isForm ? toQuery(body as object) : JSON.stringify(body);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
  }

  // Made here, while the script's own line is on the stack.
  const failure = new Error();
  const signal = timeout ? AbortSignal.timeout(timeout) : undefined;
  const response = await fetch(target, { method, headers, body: content, signal });
  const { status, statusText } = response;
  if (!response.ok && !ignoreHttpStatusErrors) {
    const text = await response.text();
    const message = `Request failed with status code ${status}: ${text.slice(0, 300)}`;
    throw Object.assign(failure, { message, status, response: { status, data: parseIfJson(text) } });
  }
  const read = encoding === "arraybuffer" ? toBytes(await response.arrayBuffer()) : await response.text();
  const data = encoding === "json" ? parseIfJson(read as string) : read;
  if (!returnFullResponse) return data;
  return { body: data, headers: Object.fromEntries(response.headers), statusCode: status, statusMessage: statusText };
}

export function addHelpers(
  host: Pick<GuestHost, "call">,
  helpers: object,
  itemAt: (index: number) => Item | undefined,
): object {
  async function getBinaryDataBuffer(index: number, name: string) {
    const file = itemAt(index)?.binary?.[name] as { data?: string; id?: string } | undefined;
    if (file?.id && !file.data) return toBytes((await createFiles(host).read(file)).buffer);
    return toBytes(file?.data ?? refuse(`Item ${index} has no file named "${name}".`), "base64");
  }
  async function prepareBinaryData(bytes: unknown, fileName?: string, mimeType = "application/octet-stream") {
    const fileExtension = /\.([^.]+)$/.exec(fileName ?? "")?.[1];
    return { data: toBytes(bytes).toString("base64"), mimeType, fileName, fileExtension };
  }
  Object.assign(helpers, { httpRequest, getBinaryDataBuffer, prepareBinaryData });
  return lacking(helpers, "helpers.", ["request", "httpRequestWithAuthentication", "requestWithAuthentication"]);
}

// Makes the request for another page out of the step's own.
import { applyEdits, findNodeAtLocation, modify, parseTree } from "jsonc-parser";
import type { Json } from "@/lib/flow/json";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { FORM_TYPE, isJsonType, mediaTypeOf } from "@/lib/flow/media-type";
import { stepError } from "@/lib/flow/step-error";
import { mergeQueries, percentEncode } from "@/lib/flow/template-http";
import type { HttpRequest } from "@/lib/host";
import { readPath } from "./paging-config";

const IN_BODY = "body.";
const NAMES_SECRET = /(\{\{|%7B%7B)secrets\./;

function splitUrl(url: string): [path: string, query: string] {
  const [, path = "", query = ""] = /^([^?#]*)\??([^#]*)/s.exec(url) ?? [];
  return [path, query];
}

const joinUrl = (path: string, query: string) => (query ? `${path}?${query}` : path);
const isForm = ({ headers }: HttpRequest) => mediaTypeOf(headers["content-type"]).essence === FORM_TYPE;

function jsonBodyOf({ body, headers }: HttpRequest, param: string): string {
  if (body?.trimStart().startsWith("{") && isJsonType(mediaTypeOf(headers["content-type"]).essence)) return body;
  throw stepError(
    "config",
    `The parameter ${param} needs a body that is a JSON object or a form. For an empty one, write {}.`,
  );
}

/** The value that the step itself gives the parameter. */
export function ownValue(request: HttpRequest, param: string): string | undefined {
  if (!param.startsWith(IN_BODY)) return new URLSearchParams(splitUrl(request.url)[1]).get(param) ?? undefined;
  const name = param.slice(IN_BODY.length);
  if (isForm(request)) return new URLSearchParams(request.body).get(name) ?? undefined;
  const tree = parseTree(jsonBodyOf(request, param));
  return (tree && findNodeAtLocation(tree, [...readPath(name)])?.value)?.toString();
}

export function withParameter(request: HttpRequest, param: string, value: Json): HttpRequest {
  const name = param.startsWith(IN_BODY) ? param.slice(IN_BODY.length) : param;
  const pair = `${percentEncode(name)}=${percentEncode(jsonToText(value))}`;
  if (name === param) {
    const [path, query] = splitUrl(request.url);
    return { ...request, url: joinUrl(path, mergeQueries(query, pair)) };
  }
  if (isForm(request)) return { ...request, body: mergeQueries(request.body ?? "", pair) };
  // Edited as text, so that the body's other numbers stay as they are written, and a big cursor stays exact.
  const mark = "\0the page";
  const body = jsonBodyOf(request, param);
  const marked = applyEdits(body, modify(body, [...readPath(name)], mark, {}));
  return { ...request, body: marked.replace(JSON.stringify(mark), () => stringifyOutgoing(value)) };
}

/**
 * A link that an answer gave has the secrets of the step's URL masked, or lacks them, so they are put back.
 * `named` is `request` with its secrets by name.
 */
export function withLink(request: HttpRequest, named: HttpRequest, link: string): HttpRequest {
  const [[path, query], [namedPath, namedQuery]] = [splitUrl(request.url), splitUrl(named.url)];
  const [linkPath, linkQuery] = splitUrl(link);
  const namedPairs = namedQuery.split("&");
  const keys = query.split("&").filter((_, at) => NAMES_SECRET.test(namedPairs[at] ?? ""));
  const [parts, namedParts] = [path.split("/"), namedPath.split("/")];
  const restored = linkPath
    .split("/")
    .map((part, at) => (part.includes("***") && NAMES_SECRET.test(namedParts[at] ?? "") ? parts[at] : part))
    .join("/");
  const [user = ""] = /(?<=^https?:\/\/)[^/]*@/i.exec(path) ?? [];
  const whole = restored.replace(/(?<=^https?:\/\/)([^/]*@)?/i, () => user);
  return { ...request, url: joinUrl(whole, keys.length > 0 ? mergeQueries(linkQuery, keys.join("&")) : linkQuery) };
}

import { isJsonObject } from "@/lib/flow/json";
import type { ConfigProblem } from "../define-step";
import { headerProblems, jsonBodyProblems } from "../message-problems";
import { problemIf, requireText } from "../problems";
import { METHODS_WITH_BODY, type HttpConfig } from "./config";
import { pagingFault } from "./paging-config";

function urlFault({ url, connection }: HttpConfig): string | false {
  if (connection || /^\s*(\{\{|$)/.test(url)) return false;
  const [origin] = /^\s*https?:\/\/+[^/?#]*/i.exec(url) ?? [];
  if (origin === undefined) return "The URL must start with https:// or http://.";
  return !origin.includes("{{") && !URL.canParse(origin) && `"${origin.trim()}" is not a valid address.`;
}

function bodyProblems({ method, bodyType, body }: HttpConfig): ConfigProblem[] {
  if (body === undefined || body === "") return [];
  if (!METHODS_WITH_BODY.includes(method))
    return problemIf(Boolean(body) && `A ${method} request has no body, so this one is not sent.`, {
      code: "UNUSED_SETTING",
      field: "body",
      severity: "warning",
    });
  if (bodyType === "multipart") return jsonBodyProblems(body);
  if (bodyType !== "form") return bodyType === "json" ? jsonBodyProblems(body) : [];
  if (typeof body === "string") return body.trimStart().startsWith("{") ? jsonBodyProblems(body) : [];
  return problemIf(!isJsonObject(body) && "A form body must be an object, or text such as name={{input.name}}.", {
    code: "INVALID_SETTING",
    field: "body",
    severity: "error",
  });
}

export const checkHttp = (config: HttpConfig): ConfigProblem[] => [
  ...(config.connection ? [] : requireText(config.url, "url", "Give the URL to call.")),
  ...problemIf(urlFault(config), { code: "INVALID_SETTING", field: "url", severity: "error" }),
  ...headerProblems(config.headers),
  ...bodyProblems(config),
  ...problemIf(pagingFault(config.paginate), { code: "INVALID_SETTING", field: "paginate", severity: "error" }),
];

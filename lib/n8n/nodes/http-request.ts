import { LONGEST, script, versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { isJsonObject, valueAt } from "@/lib/flow/json";
import type { Setup } from "@/lib/flow/import-report";
import { call, code, Entries, ITEM, js } from "../source";
import { unsupported } from "../unsupported";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const AUTHS = new Map<string, Setup["auth"]>([
  ["httpHeaderAuth", "header"],
  ["httpBasicAuth", "basic"],
  ["httpQueryAuth", "query"],
  ["httpBearerAuth", "bearer"],
  ["headerAuth", "header"],
  ["basicAuth", "basic"],
  ["queryAuth", "query"],
]);

function pairsOf(list: Parameters[]): Entries | undefined {
  const pairs = list.map((one): [unknown, unknown] => {
    const isFile = one.choice("parameterType", ["formData", "formBinaryData"]) === "formBinaryData";
    return [one.value("name", ""), isFile ? { file: one.value("inputDataFieldName", "") } : one.value("value", "")];
  });
  const named = pairs.filter(([name]) => name !== "");
  if (new Set(named.map(([name]) => String(name))).size < named.length) unsupported("It sends a name twice.");
  return named.length > 0 ? new Entries(named) : undefined;
}

/** The query or the headers: names and values, or JSON. */
function sectionOf(parameters: Parameters, section: string, list: string): unknown {
  const isJson = parameters.choice(`specify${section}`, ["keypair", "json"]) === "json";
  const [json, pairs] = [parameters.optional(`json${section}`), pairsOf(parameters.list(`${list}.parameters`))];
  return parameters.flag(`send${section}`) ? (isJson ? json : pairs) : undefined;
}

function bodyOf(parameters: Parameters): object {
  const type = parameters.choice("contentType", [
    "json",
    "form-urlencoded",
    "multipart-form-data",
    "raw",
    "binaryData",
  ]);
  const way = parameters.choice("specifyBody", ["keypair", "json", "string"]);
  const pairs = pairsOf(parameters.list("bodyParameters.parameters")) ?? {};
  const [json, text] = [parameters.value("jsonBody", ""), parameters.value("body", "")];
  const [file, label] = [parameters.value("inputDataFieldName", ""), parameters.optional("rawContentType")];
  const bodies = {
    json: { json: way === "json" ? json : pairs },
    "form-urlencoded": { form: way === "string" ? text : pairs },
    "multipart-form-data": { multipart: pairs },
    raw: { raw: text, type: label },
    binaryData: { file },
  };
  return parameters.flag("sendBody") ? bodies[type] : {};
}

function laterVersions(parameters: Parameters, version: number) {
  const { options } = parameters;
  const response = options.group("response.response");
  const redirect = options.group("redirect.redirect");
  redirect.ignore("maxRedirects");
  options.ignore("lowercaseHeaders");
  parameters.ignore("curlImport", "infoMessage");
  const format = response.choice("responseFormat", ["autodetect", "json", "text", "file"]);
  const into = response.value("outputPropertyName", "data");
  return {
    method: parameters.choice("method", METHODS),
    url: parameters.value("url", ""),
    query: sectionOf(parameters, "Query", "queryParameters"),
    headers: sectionOf(parameters, "Headers", "headerParameters"),
    ...bodyOf(parameters),
    read: format === "autodetect" ? undefined : format,
    into: into === "data" ? undefined : into,
    fullResponse: response.flag("fullResponse") || undefined,
    neverFail: response.flag("neverError") || undefined,
    followRedirects: redirect.flag("followRedirects", version >= 4) && undefined,
    timeoutMs: options.optional("timeout"),
  };
}

function firstVersions(parameters: Parameters) {
  const { options } = parameters;
  const isJson = parameters.flag("jsonParameters");
  const section = (name: string) =>
    isJson ? parameters.optional(`${name}ParametersJson`) : pairsOf(parameters.list(`${name}ParametersUi.parameter`));
  const type = options.choice("bodyContentType", ["json", "form-urlencoded", "multipart-form-data"]);
  const format = parameters.choice("responseFormat", ["json", "string", "file"]);
  options.ignore("splitIntoItems", "followAllRedirects");
  return {
    method: parameters.choice("requestMethod", METHODS),
    url: parameters.value("url", ""),
    query: section("query"),
    headers: section("header"),
    [{ json: "json", "form-urlencoded": "form", "multipart-form-data": "multipart" }[type]]: section("body"),
    read: format === "string" ? "text" : format,
    into: parameters.optional("dataPropertyName"),
    fullResponse: options.flag("fullResponse") || undefined,
    neverFail: options.flag("ignoreResponseCode") || undefined,
    followRedirects: options.flag("followRedirect", true) && undefined,
    timeoutMs: options.optional("timeout"),
  };
}

function pagingOf({ options }: Parameters, { read }: { read?: string }) {
  const own = options.group("pagination.pagination");
  const mode = own.choice("paginationMode", ["updateAParameterInEachRequest", "responseContainsNextURL", "off"]);
  const isOn = isJsonObject(valueAt(options.raw("pagination"), ["pagination"]));
  if (!isOn || mode === "off") return void options.ignore("pagination");
  if (read !== undefined && read !== "json") unsupported("Runnel goes only through pages of JSON.");
  const changes = own
    .list("parameters.parameters")
    .map((one) => ({ one, type: one.choice("type", ["qs", "headers", "body"]) }));
  const of = (wanted: string) => pairsOf(changes.filter(({ type }) => type === wanted).map(({ one }) => one));
  const [changed, url] = [{ query: of("qs"), headers: of("headers"), json: of("body") }, own.value("nextURL", "")];
  const [isOwnTest, test] = [
    own.choice("paginationCompleteWhen", ["responseIsEmpty", "other"]) === "other",
    own.value("completeExpression", ""),
  ];
  const reading = (value: unknown) => code(`({ $response, $pageCount }) => (${js(value, "  ")})`);
  const most = own.number("maxRequests", 100);
  return {
    next: reading(mode === "responseContainsNextURL" ? { url: code(`${js(url)} ?? ""`) } : changed),
    isLast: isOwnTest ? reading(test) : undefined,
    most: own.flag("limitPagesFetched") ? most : undefined,
    pauseMs: own.number("requestInterval", 0) || undefined,
  };
}

function connectionOf(parameters: Parameters, { connect, needs }: Context): string | undefined {
  const way = parameters.text("authentication", "none");
  const [generic, known] = [parameters.text("genericAuthType"), parameters.text("nodeCredentialType")];
  if (way === "none") return undefined;
  const type = way === "genericCredentialType" ? generic : way === "predefinedCredentialType" ? known : way;
  if (/Digest|oAuth1|^digest|^aws$/.test(type)) unsupported(`Runnel's connections have no sign-in like ${type}.`);
  if (type === "httpCustomAuth")
    needs("A connection sends one header or one query parameter, so give it that of the custom sign-in.");
  const baseUrl = /^=?\s*(https?:\/\/[^/{?\s]+)(?:[/?]|$)/.exec(String(parameters.raw("url")))?.[1];
  return connect({ type: "http", baseUrl, auth: AUTHS.get(type) });
}

export const httpRequest: Converter = {
  label: "HTTP Request",
  types: ["httpRequest"],
  versions: [1, 2, 3, ...versions(4, 4.5)],
  becomes: "`n8n.request`, or `n8n.pages` for pages of JSON. It has no proxy.",
  convert(parameters, context) {
    const { version } = context;
    const { method, ...rest } = version < 3 ? firstVersions(parameters) : laterVersions(parameters, version);
    if (rest.url === "") context.needs("The export has no URL for it. Write one in the step's code.");
    if (parameters.options.flag("allowUnauthorizedCerts") || parameters.flag("allowUnauthorizedCerts"))
      context.remark("The server's certificate is checked, which it was not in n8n.");
    const paging = pagingOf(parameters, rest);
    const name = connectionOf(parameters, context);
    const batch = parameters.options.group("batching.batch");
    const [size, pauseMs] = [batch.number("batchSize", 50), batch.number("batchInterval", 1000)];
    const isPaced = parameters.options.has("batching") && size > 0 && pauseMs > 0;
    const send = name === undefined ? [] : [code(`connection(${js(name)}).fetch`)];
    const request = { method: method === "GET" ? undefined : method, ...rest };
    const lines = [
      name !== undefined && 'import { connection } from "runnel";\n',
      isPaced && `if ($itemIndex > 0 && $itemIndex % ${size} === 0) await sleep(${pauseMs});`,
      `return await ${call(paging ? "n8n.pages" : "n8n.request", ITEM, request, ...(paging ? [paging] : []), ...send)};`,
    ];
    return script({
      summary: `${method} ${String(parameters.raw("url") ?? "").replace(/^=/, "")}`,
      code: lines.filter(Boolean).join("\n"),
      each: true,
      config: { ...(name === undefined ? { networkAccess: "on" } : { connections: [name] }), ...LONGEST },
    });
  },
};

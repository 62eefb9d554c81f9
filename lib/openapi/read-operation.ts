import type { Json, JsonObject } from "@/lib/flow/json";
import { FORM_TYPE, isJsonType } from "@/lib/flow/media-type";
import type { Body, Encoding, Operation, Parameter } from "./operation";
import { withoutBlanks, type ReadSchema } from "./read-schema";
import type { Source } from "./source";

export const MULTIPART_TYPE = "multipart/form-data";
const JSON_ESSENCE = "application/json";
const PLACES = ["path", "query", "header", "cookie"] as const;
/** The format says that these are not parameters, even where a document lists them. */
const OWN_HEADERS = /^(accept|content-type|authorization)$/i;
const SEPARATED: Record<string, string> = { ssv: "spaceDelimited", pipes: "pipeDelimited", tsv: "tabDelimited" };

export interface Reader {
  source: Source;
  schema: ReadSchema;
  isVersion2: boolean;
  isApp: boolean;
}

export const essenceOf = (mediaType: string): string => (mediaType.split(";")[0] ?? "").trim().toLowerCase();

/** JSON if it is offered, and then a form. */
function bestOf(mediaTypes: string[]): string | undefined {
  const first = (test: (essence: string) => boolean) => mediaTypes.find((one) => test(essenceOf(one)));
  return (
    first((one) => one === JSON_ESSENCE) ??
    first((one) => isJsonType(one) && !one.includes("*")) ??
    first((one) => one === FORM_TYPE) ??
    first((one) => one === MULTIPART_TYPE) ??
    mediaTypes[0]
  );
}

function encodingOf({ source, isVersion2 }: Reader, given: JsonObject, place: string): Encoding {
  const usual = place === "path" || place === "header" ? "simple" : "form";
  if (isVersion2) {
    const separated = Object.entries(SEPARATED).find(([name]) => name === given.collectionFormat)?.[1];
    return { style: separated ?? usual, explode: given.collectionFormat === "multi" };
  }
  const style = given.content ? "json" : (source.words(given.style, 20) ?? usual);
  return { style, explode: typeof given.explode === "boolean" ? given.explode : style === "form" };
}

function schemaOf({ source, schema, isVersion2 }: Reader, given: JsonObject) {
  const [[, content] = []] = source.entries(given.content);
  const own = schema(isVersion2 && !given.schema ? given : (given.schema ?? source.object(content).schema));
  return withoutBlanks({ ...own, description: source.words(given.description) ?? own.description });
}

function readParameters(reader: Reader, listed: JsonObject[], path: string): Parameter[] {
  const inPath = new Set([...path.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name as string));
  const described = new Set(listed.flatMap((given) => (given.in === "path" ? given.name : [])));
  const implied = [...inPath].flatMap((name): JsonObject | [] => (described.has(name) ? [] : { name, in: "path" }));
  const all = [...reader.source.list(implied), ...listed] as JsonObject[];
  const keys = new Set<string>();
  return PLACES.flatMap((place) =>
    all.flatMap((given): Parameter | [] => {
      const name = given.in === place && reader.source.name(given.name);
      if (!name || (place === "header" && OWN_HEADERS.test(name)) || (place === "path" && !inPath.has(name))) return [];
      const key = keys.has(name) ? `${place}.${name}` : name;
      keys.add(key);
      return {
        ...{ key, name, in: place, required: place === "path" || given.required === true },
        ...encodingOf(reader, given, place),
        schema: schemaOf(reader, given),
        ...(given["x-multi-segment"] === true && { keepsSlashes: true }),
      };
    }),
  );
}

const namesIn = ({ source }: Reader, list: Json | undefined) =>
  source.list(list).flatMap((one) => source.name(one) ?? []);

/** In version 2 a body is a parameter, and so is each field of a form. */
function bodyOfVersion2(reader: Reader, given: JsonObject, listed: JsonObject[]): Body | undefined {
  const offered = namesIn(reader, given.consumes ?? reader.source.root.consumes);
  const whole = listed.find((one) => one.in === "body");
  if (whole)
    return { mediaType: bestOf(offered) ?? "*/*", required: whole.required === true, schema: schemaOf(reader, whole) };
  const fields = listed.filter((one) => one.in === "formData");
  if (fields.length === 0) return undefined;
  const byName = <Value>(read: (field: JsonObject) => Value) =>
    Object.fromEntries(fields.map((field) => [reader.source.name(field.name) ?? "", read(field)]));
  const required = fields.flatMap((field) => (field.required === true ? String(field.name) : []));
  const isMultipart = fields.some(({ type }) => type === "file") || essenceOf(bestOf(offered) ?? "") === MULTIPART_TYPE;
  return {
    mediaType: isMultipart ? MULTIPART_TYPE : FORM_TYPE,
    required: required.length > 0,
    schema: { type: "object", properties: byName((field) => schemaOf(reader, field)), required },
    encoding: byName((field) => encodingOf(reader, field, "query")),
  };
}

function readBody(reader: Reader, reference: Json | undefined): Body | undefined {
  if (reference === undefined) return undefined;
  const { source } = reader;
  const given = source.object(reference);
  const content = new Map(source.entries(given.content));
  const mediaType = bestOf([...content.keys()]) ?? "*/*";
  const media = source.object(content.get(mediaType));
  const fields = source.entries(media.encoding).map(([name, field]) => [name, source.object(field)] as const);
  const styled = fields.filter(([, field]) => field.style !== undefined || field.explode !== undefined);
  const typed = fields.flatMap(([name, { contentType }]) => (contentType ? [[name, source.name(contentType)]] : []));
  return {
    mediaType,
    required: given.required === true,
    schema: reader.schema(media.schema),
    ...(styled.length > 0 && {
      encoding: Object.fromEntries(styled.map(([name, field]) => [name, encodingOf(reader, field, "query")])),
    }),
    ...(typed.length > 0 && { partTypes: Object.fromEntries(typed) }),
  };
}

/** Of the first status that means success and has a body. */
function readReply(reader: Reader, given: JsonObject): Pick<Operation, "accept" | "reply"> {
  const { source, schema, isVersion2 } = reader;
  const all = source.entries(given.responses);
  const good = all.filter(([status]) => status.startsWith("2"));
  const responses = (good.length > 0 ? good : all.filter(([status]) => status === "default")).map(([, one]) =>
    source.object(one),
  );
  const found = responses.find((one) => one.content ?? one.schema) ?? {};
  const content = new Map(source.entries(found.content));
  const best = bestOf(isVersion2 ? namesIn(reader, given.produces ?? source.root.produces) : [...content.keys()]);
  return {
    accept: best && isJsonType(essenceOf(best)) && !best.includes("*") ? best : undefined,
    reply: schema(isVersion2 ? found.schema : source.object(content.get(best ?? "")).schema),
  };
}

/** The first server's address, with each of its variables at the default. */
export function serverOf({ source }: Reader, servers: Json | undefined): string | undefined {
  const { url, variables } = source.object(source.list(servers)[0]);
  const fill = (whole: string, name: string) =>
    source.name(source.object(source.object(variables)[name]).default) ?? whole;
  return source.name(url)?.replace(/\{([^{}]+)\}/g, fill);
}

export function readOperation(reader: Reader, path: string, method: string, item: JsonObject): Operation {
  const { source } = reader;
  const given = source.object(item[method]);
  const both = [...source.list(item.parameters), ...source.list(given.parameters)].map((one) => source.object(one));
  // The operation's own take the place of its path's.
  const listed = [...new Map(both.map((one) => [`${source.name(one.in)} ${source.name(one.name)}`, one])).values()];
  const description = source.words(given.description, 500);
  const tags = source.list(given.tags).flatMap((tag) => source.words(tag, 60) ?? []);
  const body = reader.isVersion2 ? bodyOfVersion2(reader, given, listed) : readBody(reader, given.requestBody);
  const takesAnyType = body?.mediaType.includes("*") && body.schema.format !== "binary";
  return withoutBlanks({
    id: source.name(given.operationId)?.trim() ?? "",
    method: method.toUpperCase(),
    path: source.name(path) ?? "",
    summary: source.words(given.summary, 120) ?? source.words(description, 120) ?? "",
    tags: tags.length > 0 ? tags : undefined,
    deprecated: given.deprecated === true || undefined,
    description,
    server: serverOf(reader, given.servers ?? item.servers),
    parameters: readParameters(reader, listed, path),
    // Some generators give every operation a body, which many servers refuse in a GET.
    body:
      method === "get" || method === "head"
        ? undefined
        : body && takesAnyType
          ? { ...body, mediaType: JSON_ESSENCE }
          : body,
    ...readReply(reader, given),
    adapter: reader.isApp ? source.name(given["x-runnel-adapter"]) : undefined,
  });
}

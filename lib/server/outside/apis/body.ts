import { randomUUID } from "node:crypto";
import { typeHeaderOf, type FileValue } from "@/lib/flow/file";
import { encodeAsLabelled } from "@/lib/flow/encode-text";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { FORM_TYPE, isJsonType } from "@/lib/flow/media-type";
import { stepError } from "@/lib/flow/step-error";
import { asFile } from "@/lib/host/files";
import type { Body } from "@/lib/openapi/operation";
import { essenceOf, MULTIPART_TYPE } from "@/lib/openapi/read-operation";
import { joinPairs, pairsOf } from "@/lib/openapi/serialise";

export interface Content {
  type: string;
  data: string | Uint8Array;
}

export type ReadFile = (file: FileValue) => Promise<Uint8Array>;

export const asJson = (value: Json, type = "application/json"): Content => ({ type, data: stringifyOutgoing(value) });

export function multipart(subtype: string, parts: { headers: string[]; data: Content["data"] }[]): Content {
  const boundary = randomUUID();
  const pieces = parts.flatMap(({ headers, data }) => [
    `--${boundary}\r\n${headers.join("\r\n")}\r\n\r\n`,
    data,
    "\r\n",
  ]);
  const data = Buffer.concat([...pieces, `--${boundary}--\r\n`].map((piece) => Buffer.from(piece)));
  return { type: `multipart/${subtype}; boundary=${boundary}`, data };
}

/** Where the document gives a field no style, a list repeats its name and an object is JSON. */
function formFields({ encoding = {} }: Body, fields: JsonObject, encode?: (value: Json) => string) {
  return (name: string) => {
    const value = fields[name] ?? null;
    const usual = { style: isJsonObject(value) ? "json" : "form", explode: true };
    return pairsOf(name, value, (Object.hasOwn(encoding, name) && encoding[name]) || usual, encode);
  };
}

const quoted = (name: string) => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

async function formData(body: Body, fields: JsonObject, readFile: ReadFile): Promise<Content> {
  const parts: Parameters<typeof multipart>[1] = [];
  const add = (disposition: string, type: string | false | undefined, data: Content["data"]) =>
    parts.push({
      headers: [`Content-Disposition: form-data; ${disposition}`, ...(type ? [`Content-Type: ${type}`] : [])],
      data,
    });
  for (const [name, value] of Object.entries(fields)) {
    const files = [value].flat().map(asFile);
    if (files.every((file) => file !== undefined)) {
      for (const file of files)
        add(
          `name=${quoted(name)}; filename=${quoted(file.filename ?? name)}`,
          typeHeaderOf(file),
          await readFile(file),
        );
      continue;
    }
    const isJson = isJsonType(essenceOf(String(body.partTypes?.[name] ?? "")));
    const pairs =
      isJson && value !== null
        ? [[name, stringifyOutgoing(value)] as const]
        : formFields(body, fields, jsonToText)(name);
    const type = (isJson || (!body.encoding?.[name] && [value].flat().some(isJsonObject))) && "application/json";
    for (const [key, text] of pairs) add(`name=${quoted(key)}`, type, text);
  }
  return multipart("form-data", parts);
}

/** In the format that the document asks for. */
export async function encodeBody(body: Body, value: Json, readFile: ReadFile): Promise<Content> {
  const { mediaType } = body;
  const essence = essenceOf(mediaType);
  if (isJsonType(essence)) return asJson(value, mediaType);
  if (essence === FORM_TYPE || essence === MULTIPART_TYPE) {
    if (!isJsonObject(value)) throw stepError("config", "This operation takes a form, so its body must be an object.");
    if (essence === MULTIPART_TYPE) return formData(body, value, readFile);
    return { type: mediaType, data: joinPairs(Object.keys(value).flatMap(formFields(body, value))) };
  }
  const file = asFile(value);
  if (file) return { type: essence.includes("*") ? typeHeaderOf(file) : mediaType, data: await readFile(file) };
  if (typeof value === "object")
    throw stepError("config", `This operation takes ${essence}, so its body must be text or a file.`);
  return { type: mediaType, data: encodeAsLabelled(String(value), mediaType) ?? String(value) };
}

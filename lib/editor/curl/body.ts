import type { JsonObject } from "@/lib/flow/json";
import { parseJsonOrText, stringifyOutgoing } from "@/lib/flow/json-text";
import { FORM_TYPE, isJsonType, type MediaType } from "@/lib/flow/media-type";
import { compact } from "@/lib/flow/template-body";
import { mapTemplates } from "@/lib/flow/template-syntax";
import type { Option } from "./options";
import { isCredentialField, type Texts } from "./texts";

const FILE = "{{last_output}}";
const FROM_FILE = "The command sends a file. The step sends the output of the step before it.";

/** As fields, or as text where fields could not hold it: a name comes twice, or has no value, or is not UTF-8. */
export function readPairs(text: string, texts: Texts): JsonObject | string {
  const pairs = text
    .split("&")
    .filter(Boolean)
    .map((written) => {
      const [[name, value] = ["", ""]] = new URLSearchParams(written);
      return { written, name, value, secret: isCredentialField(name, value) && texts.secret(name, value) };
    });
  const fit =
    new Set(pairs.map(({ name }) => name)).size === pairs.length &&
    pairs.every(({ written, name, value }) => written.includes("=") && !`${name}${value}`.includes("\uFFFD"));
  if (fit) return Object.fromEntries(pairs.map(({ name, value, secret }) => [name, secret || texts.literal(value)]));
  return pairs
    .map(({ written, secret }) => (secret ? written.replace(/=.*/s, `=${secret}`) : texts.literal(written)))
    .join("&");
}

function encoded(value: string): string {
  const at = value.indexOf("=");
  return `${at > 0 ? value.slice(0, at + 1) : ""}${encodeURIComponent(value.slice(at + 1))}`;
}

/** What the data options, or `--url-query`, come to together. */
export const joinData = (options: Option[]): string =>
  options
    .map(([name, value]) => (name === "data-urlencode" || name === "url-query" ? encoded(value) : value))
    .join("&");

/** It stays text when a number in it would be written otherwise, as 10.50 would. */
function readJson(text: string, texts: Texts): JsonObject | undefined {
  const value = parseJsonOrText(text);
  if (typeof value !== "object" || value === null) return undefined;
  const inPlace = (one: string, name: string) => (isCredentialField(name, one) ? texts.secret(name, one) : undefined);
  const numbersOf = (json: string) => compact(json).replace(/"(\\.|[^"\\])*"/g, "");
  if (numbersOf(text) === numbersOf(stringifyOutgoing(value)))
    return { body: mapTemplates(value, (one, path) => inPlace(one, String(path.at(-1))) ?? texts.literal(one)) };
  const parts = text.split(/("\w+"\s*:\s*"[^"\\]*")/).map((part, at) => {
    const [, opening, name = "", one = ""] = (at % 2 === 1 && /^("(\w+)"\s*:\s*")(.*)"$/s.exec(part)) || [];
    const secret = inPlace(one, name);
    return secret ? `${opening}${secret}"` : texts.literal(part);
  });
  return { body: parts.join("") };
}

/** The step's `bodyType` and `body`. `type` is what the command's own header calls it. */
export function readData(data: Option[], { essence }: MediaType, texts: Texts, remarks: string[]): JsonObject {
  if (data.some(([name, value]) => name === "upload-file" || (name !== "data-raw" && value.startsWith("@")))) {
    remarks.push(FROM_FILE);
    return { body: FILE, ...(!isJsonType(essence) && { bodyType: "file" }) };
  }
  const text = joinData(data);
  // Manuals often leave the header out when they send JSON.
  const json = (essence === "" || isJsonType(essence)) && readJson(text, texts);
  if (json) return json;
  if ((essence === "" || essence === FORM_TYPE) && !/^\s*[[{<]/.test(text))
    return { bodyType: "form", body: readPairs(text, texts) };
  return { bodyType: "text", body: texts.literal(text) };
}

export function readParts(parts: Option[], texts: Texts, remarks: string[]): JsonObject {
  const fields = new Map<string, string[]>();
  for (const [option, part] of parts) {
    const [, name = "", written = ""] = /^([^=]*)=?(.*)$/s.exec(part) ?? [];
    const isFile = option === "form" && /^[@<]/.test(written);
    if (isFile) remarks.push(FROM_FILE);
    const value =
      option === "form"
        ? written
            .replace(/;type=[^;]*$/, "")
            .replace(/^"(.*)"$/s, (_, inner: string) => inner.replace(/\\(["\\])/g, "$1"))
        : written;
    const filled = isFile ? FILE : isCredentialField(name, value) ? texts.secret(name, value) : texts.literal(value);
    fields.set(name, [...(fields.get(name) ?? []), filled]);
  }
  const body = Object.fromEntries([...fields].map(([name, all]) => [name, all.length > 1 ? all : (all[0] ?? "")]));
  return { bodyType: "multipart", body };
}

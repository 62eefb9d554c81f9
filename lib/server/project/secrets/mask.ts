import { isJsonObject, type Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";

export const MASKED = "***";
/** Only this much of each form is searched for at first, which keeps the pattern small however long a secret is. */
const PROBE_LENGTH = 12;
const SHORTEST_BASE64 = 4;

const HTML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Base64 spells a value in three ways, by how many bytes come before it. The letters at its edges vary, and are left out. */
const base64Forms = (bytes: Buffer): string[] =>
  [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString("base64")
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );

function percentForms(value: string): string[] {
  const usual = encodeURIComponent(value);
  const strict = usual.replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const asForm = new URLSearchParams({ "": value }).toString().slice(1);
  const inQuery = usual.replaceAll("'", "%27");
  return [
    usual,
    strict,
    asForm,
    inQuery,
    strict.replaceAll("%2F", "/"),
    encodeURI(value),
    encodeURIComponent(usual),
  ].flatMap((form) => [form, form.replace(/%../g, (escape) => escape.toLowerCase())]);
}

/** The ways in which a server is likely to repeat a value that it was sent, each also as its bytes read. */
function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const value = bytes.toString();
  const json = JSON.stringify(value).slice(1, -1);
  const html = value.replace(/[&<>"]/g, (sign) => HTML_ENTITIES[sign] ?? sign);
  const base64 = [bytes.toString("base64"), ...base64Forms(bytes)].filter(({ length }) => length >= SHORTEST_BASE64);
  const hex = bytes.toString("hex");
  return [
    ...[value, value.toLowerCase(), value.toUpperCase(), hex, hex.toUpperCase()],
    ...[json, json.replaceAll("/", "\\/"), JSON.stringify(json).slice(1, -1)],
    ...["'", "&#39;", "&#x27;"].map((apostrophe) => html.replaceAll("'", apostrophe)),
    ...percentForms(value),
    ...base64.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]),
  ].flatMap((form) => [form, Buffer.from(form).toString("latin1")]);
}

function asJson(body: Buffer): Json | undefined {
  try {
    return parseJson(body.toString());
  } catch {
    return undefined;
  }
}

/** Each method gives back the very thing that it was given when there is nothing to hide. */
export interface Mask {
  text(text: string): string;
  json<Value extends Json>(value: Value): Value;
  bytes(body: Buffer): Buffer;
}

export const NO_MASK: Mask = { text: (text) => text, json: (value) => value, bytes: (body) => body };

export function createMask(secrets: Iterable<string>): Mask {
  const forms = [...new Set([...secrets].filter(Boolean).flatMap(formsOf))].sort((a, b) => b.length - a.length);
  if (forms.length === 0) return NO_MASK;
  const openings = new Set(forms.map((form) => form.slice(0, PROBE_LENGTH).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")));
  const probe = new RegExp([...openings].sort().join("|"));

  const numbers = new Set(forms.filter((form) => /^\d+$/.test(form)));

  const text = (given: string) =>
    probe.test(given) ? forms.reduce((masked, form) => masked.replaceAll(form, MASKED), given) : given;

  /** Values share their parts, so each part is visited once, and stays shared. */
  function json(value: Json, seen: Map<object, Json>): Json {
    if (typeof value === "string") return text(value);
    if (typeof value === "number" || typeof value === "bigint")
      return numbers.size > 0 && numbers.has(`${value}`) ? MASKED : value;
    if (typeof value !== "object" || value === null) return value;
    const known = seen.get(value);
    if (known) return known;
    let masked: Json = value;
    if (isJsonObject(value)) {
      const pairs = Object.entries(value).map(([key, item]) => [text(key), json(item, seen)] as const);
      if (pairs.some(([key, item]) => value[key] !== item)) masked = Object.fromEntries(pairs);
    } else {
      const items = value.map((item) => json(item, seen));
      if (items.some((item, at) => item !== value[at])) masked = items;
    }
    seen.set(value, masked);
    return masked;
  }

  function bytes(body: Buffer): Buffer {
    // Latin-1 keeps every byte, whatever the body really is.
    const raw = body.toString("latin1");
    if (!probe.test(raw) && !raw.includes("\\")) return body;
    // JSON can escape any character, and must stay JSON.
    const parsed = /^\s*[[{"]/.test(raw) ? asJson(body) : undefined;
    if (parsed !== undefined) {
      const masked = json(parsed, new Map());
      return masked === parsed ? body : Buffer.from(stringifyJson(masked));
    }
    const masked = text(raw);
    return masked === raw ? body : Buffer.from(masked, "latin1");
  }

  return { text, bytes, json: <Value extends Json>(value: Value) => json(value, new Map()) as Value };
}

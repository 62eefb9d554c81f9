import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { JsonTextError, parseJson, stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS, type JsonLimits } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { formsOf } from "./forms";

export const MASKED = "***";
/** Only this much of each form is searched for at first, which keeps the pattern small however long a secret is. */
const PROBE_LENGTH = 12;
const REMEMBER_FROM_VALUES = 64;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function asJson(body: Buffer, { jsonDepth, jsonValues }: JsonLimits): { value?: Json; excess?: string } {
  try {
    return { value: parseJson(body.toString(), jsonDepth, jsonValues) };
  } catch (error) {
    return error instanceof JsonTextError && error.reason === "size" ? { excess: error.problem } : {};
  }
}

const withoutEscapes = (json: string) =>
  json.replace(/(?:\\(?:u[\da-fA-F]{4}|["\\/bfnrt])){1,1000}/g, (escapes) => JSON.parse(`"${escapes}"`) as string);

/** Each method gives back the very thing that it was given when there is nothing to hide. */
export interface Mask {
  /** `name` is that of the field or header whose value this is. */
  text(text: string, name?: string): string;
  json<Value extends Json>(value: Value): Value;
  /** Past the limits a body is masked as text, and refused if JSON's escapes still hide a secret in it. */
  bytes(body: Buffer, limits?: JsonLimits): Buffer;
}

export const NO_MASK: Mask = { text: (text) => text, json: (value) => value, bytes: (body) => body };

export interface MaskOptions {
  /** Masks the keys of objects too. Only for what is shown: a step finds its fields by their keys. */
  inKeys?: boolean;
  /** A further rule, which sees every text. */
  also?: Mask["text"];
}

/** Masks these values wherever they turn up, in any of their usual forms. */
export function createMask(secrets: Iterable<string>, { inKeys, also }: MaskOptions = {}): Mask {
  const forms = [...new Set([...new Set(secrets)].filter(Boolean).flatMap(formsOf))].sort(
    (a, b) => b.length - a.length,
  );
  if (forms.length === 0 && !also) return NO_MASK;
  const openings = new Set(forms.map((form) => escapeRegExp(form.slice(0, PROBE_LENGTH))));
  const probe = new RegExp([...openings].sort().join("|") || "(?!)");

  const numbers = new Set(forms.filter((form) => /^\d+$/.test(form)));

  function text(given: string, name?: string): string {
    const masked = probe.test(given) ? forms.reduce((rest, form) => rest.replaceAll(form, MASKED), given) : given;
    return also ? also(masked, name) : masked;
  }

  let visited = 0;

  /** Values share their parts, so each large part is visited once, and all stay shared. */
  function json(value: Json, seen: Map<object, Json>, name?: string): Json {
    visited += typeof value === "string" ? 1 + (value.length >> 6) : 1;
    if (typeof value === "string") return text(value, name);
    if (typeof value === "number" || typeof value === "bigint")
      return numbers.size > 0 && numbers.has(`${value}`) ? MASKED : value;
    if (typeof value !== "object" || value === null) return value;
    const known = seen.get(value);
    if (known) return known;
    const before = visited;
    const masked = isJsonObject(value) ? fields(value, seen) : items(value, seen, name);
    if (masked !== value || visited - before > REMEMBER_FROM_VALUES) seen.set(value, masked);
    return masked;
  }

  // Neither copies anything until it finds something to hide, as a body can hold millions of values.
  function fields(value: JsonObject, seen: Map<object, Json>): Json {
    const keys = Object.keys(value);
    let pairs: [string, Json][] | undefined;
    for (const [at, key] of keys.entries()) {
      const [shownKey, item] = [inKeys ? text(key) : key, json(value[key] as Json, seen, key)];
      if (shownKey !== key || item !== value[key]) pairs ??= keys.slice(0, at).map((one) => [one, value[one] as Json]);
      pairs?.push([shownKey, item]);
    }
    return pairs ? Object.fromEntries(pairs) : value;
  }

  function items(value: readonly Json[], seen: Map<object, Json>, name?: string): Json {
    let copy: Json[] | undefined;
    value.forEach((item, at) => {
      const masked = json(item, seen, name);
      if (masked !== item) (copy ??= [...value])[at] = masked;
    });
    return copy ?? (value as Json);
  }

  function bytes(body: Buffer, limits: JsonLimits = DEFAULT_SIZE_LIMITS): Buffer {
    // Latin-1 keeps every byte, whatever the body really is.
    const raw = body.toString("latin1");
    if (!also && !probe.test(raw) && !raw.includes("\\")) return body;
    // JSON can escape any character, and must stay JSON.
    const { value: parsed, excess } = /^\s*[[{"]/.test(raw) ? asJson(body, limits) : {};
    if (parsed !== undefined) {
      const masked = json(parsed, new Map());
      return masked === parsed ? body : Buffer.from(stringifyJson(masked));
    }
    const masked = text(raw);
    const result = masked === raw ? body : Buffer.from(masked, "latin1");
    if (excess) {
      const plain = withoutEscapes(result.toString());
      if (text(plain) !== plain) throw stepError("size", `The response is too large to mask a secret in. ${excess}.`);
    }
    return result;
  }

  return { text, bytes, json: <Value extends Json>(value: Value) => json(value, new Map()) as Value };
}

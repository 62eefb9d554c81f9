import type { HttpRequest } from "@/lib/host";
import { isLong } from "../../project/secrets/key-shapes";
import { createMask, escapeRegExp, MASKED, NO_MASK, type Mask } from "../../project/secrets/mask";
import type { Authorisation } from "./vault";

/** From this length, a text that is a short credential and nothing else is taken for that credential. */
const TELLING_FROM = 4;

const alone = (text: string) => `(?<![\\w-])${escapeRegExp(text)}(?![\\w-]|\\.\\w)`;

/** The fields of the address and the body that hold just this value. */
function namesOf(value: string, { url, body = "" }: Pick<HttpRequest, "url" | "body">): string[] {
  const spellings = [value, encodeURIComponent(value)].map(escapeRegExp).join("|");
  const field = new RegExp(`(?<![\\w.-])([\\w.-]+)(?:=|":\\s*")(?:${spellings})(?=$|[&"\\s])`, "g");
  return [...`${url}\n${body}`.matchAll(field)].map(([, name = ""]) => name);
}

/**
 * The credentials that one run has sent, which are all that is masked in the data that its steps compute on. A long
 * one is masked wherever it is. A short one would match ordinary data, so it is masked only as it was sent.
 */
export function createSent() {
  const long = new Set<string>();
  const short = new Set<string>();
  /** Each as `name value`, with the name in lower case. */
  const fields = new Set<string>();
  /** Patterns for a short value in running text, behind the name or the scheme that it was sent with. */
  const phrases = new Set<string>();
  let masks: Partial<Record<"answer" | "refusal", Mask>> = {};

  function addField(name: string, value: string): void {
    fields.add(`${name.toLowerCase()} ${value}`);
    phrases.add(`(?<=(?<![\\w-])${escapeRegExp(name)}(?:=|: ?|":\\s?"))${alone(value)}`);
  }

  function build(isRefusal: boolean): Mask {
    if (short.size === 0) return createMask(long);
    const telling = [...short].filter(({ length }) => length >= TELLING_FROM);
    const pattern = new RegExp([...phrases, ...(isRefusal ? telling.map(alone) : [])].join("|") || "(?!)", "gi");
    const also: Mask["text"] = (text, name) =>
      !isLong(text) && (telling.includes(text) || fields.has(`${name?.toLowerCase()} ${text}`))
        ? MASKED
        : text.replace(pattern, MASKED);
    return createMask(long, { also });
  }

  return {
    add(
      credentials: string[],
      request: Pick<HttpRequest, "url" | "headers" | "body">,
      inPath?: Authorisation["inPath"],
    ): void {
      const count = () => long.size + short.size + fields.size + phrases.size;
      const known = count();
      for (const value of credentials.filter(Boolean)) {
        (isLong(value) ? long : short).add(value);
        if (isLong(value)) continue;
        for (const name of namesOf(value, request)) addField(name, value);
        for (const [name, whole] of Object.entries(request.headers)) {
          if (whole === value) addField(name, value);
          else if (whole.endsWith(` ${value}`))
            phrases.add(`(?<=${escapeRegExp(whole.slice(0, -value.length))})${alone(value)}`);
        }
      }
      if (inPath && !isLong(inPath[1]))
        phrases.add(`(?<=${escapeRegExp(inPath[0])})${escapeRegExp(inPath[1])}(?![\\w-])`);
      if (count() > known) masks = {};
    },

    /** A refusal is a message and not data, so there a short credential is also masked as a word. */
    mask: (kind: "answer" | "refusal"): Mask =>
      long.size + short.size === 0 ? NO_MASK : (masks[kind] ??= build(kind === "refusal")),
  };
}

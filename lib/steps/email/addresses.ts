import type { Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillText, fillValue, solePlaceholder, type Encode } from "@/lib/flow/template";
import { parseTemplate, shortSource } from "@/lib/flow/template-syntax";

/** Splits at the author's own commas before anything is filled, so that a value's commas separate nothing. */
function entriesOf(template: string): { name?: string; address: string }[] {
  const entries: { name?: string; address: string }[] = [];
  let entry: (typeof entries)[number] = { address: "" };
  let inQuotes = false;
  for (const part of parseTemplate(template)) {
    if (typeof part !== "string") entry.address += part.source;
    else
      for (const character of part) {
        if (character === '"') inQuotes = !inQuotes;
        else if (inQuotes || !/[,;\n<>]/.test(character)) entry.address += character;
        else if (character === "<") entry = { name: entry.address, address: "" };
        else if (character !== ">") entry = (entries.push(entry), { address: "" });
      }
  }
  return [...entries, entry].filter(({ name, address }) => name ?? address.trim());
}

const inAddress: Encode = (value, _before, { source }) => {
  const text = jsonToText(value).trim();
  if (!/[\s,;:<>"()\\]/.test(text)) return text;
  throw stepError(
    "template",
    `${shortSource(source)} must give one address or a part of one, and gives ${JSON.stringify(text.slice(0, 100))}.`,
  );
};

function fillEntry({ name, address }: { name?: string; address: string }, scope: Scope): Json {
  if (name === undefined && solePlaceholder(address.trim())) return fillValue(address.trim(), scope);
  const filled = fillText(address.trim(), scope, undefined, inAddress);
  const shown = fillText(name ?? "", scope)
    .replace(/\s+/g, " ")
    .trim();
  return shown ? `"${shown.replace(/["\\]/g, "\\$&")}" <${filled}>` : filled;
}

/** A placeholder that is a whole entry may give several addresses, or none. */
export const fillAddresses = (templates: string | string[], scope: Scope): Json[] =>
  [templates]
    .flat()
    .flatMap(entriesOf)
    .flatMap((entry) => fillEntry(entry, scope))
    .filter((address) => address !== null && address !== "");

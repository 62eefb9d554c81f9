import { isJsonObject, type Json } from "@/lib/flow/json";
import { isItem } from "@/lib/script/n8n/data";
import { shortText } from "./describe";

const ROOM = 48;

export const itemCount = ({ length }: readonly Json[]): string =>
  `${length.toLocaleString("en-US")} ${length === 1 ? "item" : "items"}`;

function fieldNames(value: object): string {
  let text = "";
  for (const name in value) {
    text += `${text && ", "}${name.slice(0, ROOM)}`;
    if (text.length > ROOM) return `{ ${text}…`;
  }
  return text ? `{ ${text} }` : "{}";
}

/** What an output is, in the few words that a card has room for. */
export function gistOf(output: Json): string {
  if (isJsonObject(output)) return fieldNames(output);
  if (!Array.isArray(output)) return shortText(output, ROOM);
  const [first] = output;
  if (!isJsonObject(first)) return itemCount(output);
  return `${itemCount(output)} ${fieldNames(isItem(first) ? first.json : first)}`;
}

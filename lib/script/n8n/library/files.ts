import type { CheerioAPI } from "cheerio";
import { fail, global, namesIn, type Fields, type Item } from "./values";

interface Binary {
  data?: string;
  id?: string;
  bytes?: number;
  mimeType?: string;
  fileName?: string;
}

type Helpers = {
  getBinaryDataBuffer(index: number, name: string): Promise<Buffer<ArrayBuffer>>;
  prepareBinaryData(bytes: unknown, name: string | undefined, type: string): Promise<Fields>;
};

export const helpers = () => global<Helpers>("helpers");

/** Of one of the current item's files. */
export const bytesOf = (name: string) => helpers().getBinaryDataBuffer(global("$itemIndex"), name);

/** One of an item's files, as Runnel's other steps and calls take it. */
export function fileOf({ binary }: Item, name = "data") {
  const file = binary?.[name] as Binary | undefined;
  if (!file) fail(`The item has no file named "${name}".`);
  const { data, id, bytes, mimeType = "application/octet-stream", fileName = name } = file;
  const about = { filename: fileName, contentType: mimeType };
  if (!data && id) return { ...about, id, size: bytes };
  const base64 = data ?? "";
  return { ...about, base64, size: Math.floor((base64.replace(/=+$/, "").length * 3) / 4) };
}

export function binaryOf(file: { filename: string; contentType: string; size: number; base64?: string; id?: string }) {
  const { filename: fileName, contentType: mimeType, size: bytes, base64: data, id } = file;
  return { data, id, bytes, mimeType, fileName, fileExtension: /\.([^.]+)$/.exec(fileName)?.[1] };
}

export const attachments = (item: Item, names: unknown) => namesIn(names).map((name) => fileOf(item, name));

interface Selection {
  selector: string;
  take?: "text" | "html" | "value" | { attribute: string };
  all?: boolean;
  skip?: string;
}

/** `page` is what cheerio's `load` gives. */
export function htmlFields(page: CheerioAPI, wanted: Record<string, Selection>, { trim = true, clean = false } = {}) {
  const fields: Fields = {};
  for (const [name, { selector, take = "text", all, skip }] of Object.entries(wanted)) {
    function read(found: ReturnType<CheerioAPI>) {
      if (found.length === 0) return undefined;
      const kept = skip ? found.clone() : found;
      if (skip) kept.find(skip).remove();
      const given =
        typeof take === "object"
          ? kept.attr(take.attribute)
          : take === "value"
            ? kept.val()
            : take === "html"
              ? kept.html()
              : kept.text();
      if (typeof given !== "string") return given ?? undefined;
      if (clean) return given.trim().replace(/\r?\n/g, "").replace(/\s+/g, " ");
      return trim ? given.trim() : given;
    }
    const found = page(selector);
    fields[name] = all ? found.toArray().map((one) => read(page(one))) : read(take === "text" ? found : found.first());
  }
  return fields;
}

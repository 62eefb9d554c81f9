import { isFile, isStored, type FileValue } from "@/lib/flow/file";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import { formatBytes } from "@/lib/flow/limits";
import { isItem, type Item } from "./data";

/** A stored file has its `id` in place of `data`, and `this.helpers.getBinaryDataBuffer` reads either. */
function toBinary(file: FileValue): JsonObject {
  const { contentType, filename, size } = file;
  const extension = typeof filename === "string" && /\.([^.]+)$/.exec(filename)?.[1];
  return {
    ...(isStored(file) ? { id: file.id, bytes: size } : { data: file.base64 }),
    mimeType: contentType,
    ...(typeof filename === "string" && { fileName: filename }),
    ...(extension && { fileExtension: extension }),
    ...(typeof size === "number" && { fileSize: formatBytes(size) }),
  };
}

/** A file in a field has the field's name, and several have a number after it. A value that is a file is `data`. */
function filesOf(json: JsonObject): [string, JsonObject][] {
  if (isFile(json)) return [["data", toBinary(json)]];
  return Object.entries<Json>(json).flatMap(([name, field]): [string, JsonObject][] => {
    if (isFile(field)) return [[name, toBinary(field)]];
    const isList = Array.isArray(field) && field.every(isFile);
    return isList ? field.map((file, at) => [`${name}${at}`, toBinary(file)]) : [];
  });
}

function wrap(value: Json): Item {
  if (!isJsonObject(value)) return { json: value === null ? {} : { value } };
  const files = filesOf(value);
  return files.length > 0 ? { json: value, binary: Object.fromEntries(files) } : { json: value };
}

const areItems = (value: Json): value is Item[] => Array.isArray(value) && value.every(isItem);

const fromList = cached((list: readonly Json[]): readonly Item[] => {
  if (areItems(list)) return list;
  // A loop gives a list with each pass's items.
  const isNested = list.every(areItems) && list.some((inner) => inner.length > 0);
  return isNested ? list.flat() : list.map(wrap);
});

/** Items stay as they are, also when other steps pass them on. Any other list gives one each, and anything else one. */
export const toItems = (value: Json): readonly Item[] =>
  Array.isArray(value) ? fromList(value) : [isItem(value) ? value : wrap(value)];

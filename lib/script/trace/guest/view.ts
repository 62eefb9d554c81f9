import { cutAt } from "@/lib/flow/cut-text";
import type { Json, JsonObject, Path } from "@/lib/flow/json";
import { LINE_LENGTH, type Room, type SeenValue } from "@/lib/script/probe";
import { describeLeaf, hasPairs, kindOf, preview } from "@/lib/script/value-preview";
import { ABSENT, eachMember, GETTER, isList, isObject, sizeOf, unwrap, type Link } from "./members";

export const shortText = (value: unknown): string => preview(value, LINE_LENGTH, " ", unwrap);

function typeOf(value: unknown): string {
  try {
    return isObject(value) ? kindOf(value) : value === null ? "null" : typeof value;
  } catch {
    return "Object";
  }
}

function toJson(root: unknown, room: Room): Pick<SeenValue, "json" | "cut" | "standIns"> {
  const enclosing: unknown[] = [];
  const cuts = new Set<string>();
  const standIns: Path[] = [];
  const keys: (string | number)[] = [];
  let left = room.values;

  function container(value: object): Json {
    if (enclosing.includes(value)) return (cuts.add("a part that holds itself"), "[Circular]");
    const size = sizeOf(value);
    if (size > 0 && (left <= 0 || enclosing.length >= room.depth))
      return (cuts.add("inner parts"), `[${typeOf(value)} of ${size}]`);
    const items: [string | number, Json][] = [];
    enclosing.push(value);
    const [level, asList] = [keys.length, isList(value)];
    eachMember(value, (key, member) => {
      keys[level] = asList ? items.length : String(key);
      return items.push([key, convertAndNote(member)]) < room.items;
    });
    keys.length = level;
    enclosing.pop();
    const more = size - items.length;
    if (more > 0) {
      standIns.push([...keys, asList ? items.length : "…"]);
      items.push(["…", `… ${more} more`]);
      cuts.add(`items past the first ${room.items}`);
    }
    return asList ? items.map(([, item]) => item) : (Object.fromEntries(items) as JsonObject);
  }

  function convert(given: unknown): Json {
    left--;
    if (given === GETTER) return (cuts.add("what getters would give"), "[Getter]");
    if (given === ABSENT) return "undefined";
    if (given === null || typeof given === "boolean" || Number.isFinite(given)) return given as Json;
    if (typeof given === "string") {
      left -= Math.min(given.length, room.characters) >> 8;
      if (given.length <= room.characters) return given;
      return (cuts.add(`text past ${room.characters} characters`), cutAt(given, room.characters));
    }
    const depth = enclosing.length;
    try {
      const value = unwrap(given);
      if (Array.isArray(value) || (isObject(value) && Object.getPrototypeOf(value) === Object.prototype))
        return container(value);
      const leaf = describeLeaf(value, room.characters);
      if (leaf !== undefined) return leaf.slice(0, room.characters);
      const isWebList = !(value instanceof Map) && hasPairs(value as object);
      return container(isWebList ? new Map(value as Map<string, string>) : (value as object));
    } catch {
      enclosing.length = keys.length = depth;
      return (cuts.add("what only the script's code could tell"), "[Not shown]");
    }
  }

  function convertAndNote(given: unknown): Json {
    const json = convert(given);
    if (typeof json === "string" && typeof given !== "string") standIns.push([...keys]);
    return json;
  }

  const json = convertAndNote(root);
  return {
    json,
    ...(standIns.length > 0 && { standIns }),
    ...(cuts.size > 0 && { cut: `Left out: ${[...cuts].join("; ")}.` }),
  };
}

const pathOf = (link: Link | undefined): Path => (link ? [...pathOf(link.holder), link.key] : []);

export function see(value: unknown, room: Room, given: ReadonlyMap<unknown, Link | undefined>): SeenValue {
  const link = given.get(unwrap(value));
  const text = value === GETTER ? "[Getter]" : shortText(value);
  const type = value === GETTER ? "getter" : typeOf(unwrap(value));
  return { type, text, ...toJson(value, room), ...(link && { inputPath: pathOf(link) }) };
}

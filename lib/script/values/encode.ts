// Turns what a script gives into JSON text. It runs beside the script, on every JavaScript runtime.
import { formatPath } from "@/lib/flow/json";
import { unmark } from "@/lib/flow/json-integers";
import { formatBytes } from "@/lib/flow/limits";
import { withReason } from "@/lib/script/errors/thrown";
import { newMark } from "./big-integers";
import { isThenable, standInFor, Unread, Unwritable } from "./stand-in";

export interface EncodeOptions {
  outputBytes: number;
  jsonDepth: number;
  warn?(text: string): void;
  /** For a log line, which uses nothing up and refuses nothing: what cannot be written is named. */
  onlyLooks?: boolean;
  /** What iterators gave, as one has nothing left for a second time. Given by a caller that may encode a value again. */
  alreadyRead?: Map<object, unknown>;
}

type Key = string | number;
type Fields = Record<string | symbol, unknown>;

const { stringify } = JSON;
const { isArray, prototype: ARRAY } = Array;
const { iterator, asyncIterator } = Symbol;
const { MAX_SAFE_INTEGER, MIN_SAFE_INTEGER } = Number;
const { keys: keysOf, getPrototypeOf, prototype: OBJECT } = Object;

/** Whether a plain object or list is written as it is. A script can make each stand for something else. */
export const arePrototypesPlain = (): boolean =>
  getPrototypeOf(ARRAY) === OBJECT &&
  !("toJSON" in ARRAY || "then" in ARRAY || iterator in OBJECT || asyncIterator in OBJECT);

export const describeTooLarge = (outputBytes: number): string =>
  `The output is larger than the limit of ${formatBytes(outputBytes)}. Return less, or split the work across steps.`;

export const tooLarge = (outputBytes: number): Error =>
  withReason("size", new RangeError(describeTooLarge(outputBytes)));

/**
 * Walks a value and replaces whatever native JSON would get wrong. A part that needs no change is not copied.
 * `onPromise` gives what stands in a promise's place, and is handed the way to carry on with what it resolves to.
 * Without it, a promise is refused.
 */
function createWalk(
  { outputBytes, jsonDepth, warn, onlyLooks, alreadyRead }: EncodeOptions,
  onPromise?: (promise: PromiseLike<unknown>, resume: (value: unknown) => unknown) => unknown,
) {
  let mark = "";
  let hasWarned = false;
  // Never more than the text will have. It stops a value that shares its parts from being written out without end.
  let leastBytes = 0;
  let enclosing: unknown[] = [];
  let path: Key[] = [];

  const placeAt = (depth: number) => (depth ? ` at ${formatPath(path.slice(0, depth))}` : "");
  const refuse = (problem: string, depth: number) => new TypeError(`The value${placeAt(depth)} ${problem}.`);

  function warnOfNull(what: string, depth: number): null {
    if (!hasWarned) warn?.(`${what}${placeAt(depth)} became null, as JSON has no such value.`);
    hasWarned = true;
    return null;
  }

  function standIn(value: object, depth: number): unknown {
    const data = standInFor(value);
    if (data === null && value instanceof Date) return warnOfNull("Invalid Date", depth);
    if (data instanceof Unwritable) {
      if (onlyLooks) return { ...value };
      throw refuse(data.problem, depth);
    }
    if (!(data instanceof Unread)) return data;
    if (onlyLooks) return `[${data.kind}]`;
    let leastItemBytes = leastBytes;
    const count = () => {
      if ((leastItemBytes += 2) > outputBytes) throw tooLarge(outputBytes);
    };
    if (!(alreadyRead ??= new Map()).has(value)) alreadyRead.set(value, data.read(count));
    return alreadyRead.get(value);
  }

  function walkArray(items: unknown[], depth: number): unknown[] {
    let copy: unknown[] | undefined;
    const { length } = items;
    if ((leastBytes += length) > outputBytes) throw tooLarge(outputBytes);
    for (let index = 0; index < length; index++) {
      const item = items[index];
      if (typeof item === "string") leastBytes += item.length;
      else if (typeof item !== "number" || !(item <= MAX_SAFE_INTEGER && item >= MIN_SAFE_INTEGER)) {
        path[depth] = index;
        const walked = walk(item, depth + 1);
        if (walked !== item) (copy ??= [...items])[index] = walked;
      }
    }
    return copy ?? items;
  }

  function walkFields(fields: Fields, depth: number): Fields {
    let copy: Fields | undefined;
    const keys = keysOf(fields);
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      const item = fields[key];
      if (typeof item === "string") leastBytes += item.length + 4;
      else if (typeof item === "number" && item <= MAX_SAFE_INTEGER && item >= MIN_SAFE_INTEGER) leastBytes += 4;
      else {
        path[depth] = key;
        const walked = walk(item, depth + 1);
        if (walked !== item) (copy ??= { ...fields })[key] = walked;
      }
    }
    if ((leastBytes += 2) > outputBytes) throw tooLarge(outputBytes);
    return copy ?? fields;
  }

  function walkLeaf(value: unknown, depth: number): unknown {
    if (typeof value === "bigint") return `${(mark ||= newMark())}${value}`;
    if (typeof value === "string") leastBytes += value.length;
    if (typeof value === "function") return undefined;
    if (typeof value !== "number" || (value <= MAX_SAFE_INTEGER && value >= MIN_SAFE_INTEGER)) return value;
    if (value - value !== 0) return warnOfNull(`${value}`, depth);
    // Its bare digits would be read as a BigInt.
    return `${(mark ||= newMark())}${value.toExponential()}`;
  }

  function walk(value: unknown, depth: number): unknown {
    if (typeof value !== "object" || value === null) return walkLeaf(value, depth);
    if (depth && enclosing.lastIndexOf(value, depth - 1) !== -1) return "[Circular]";

    let data: unknown = value;
    const fields = value as Fields;
    const isPlain =
      isArray(value) ||
      (getPrototypeOf(value) === OBJECT && fields[iterator] === undefined && fields[asyncIterator] === undefined);
    if (!isPlain || fields.toJSON !== undefined || fields.then !== undefined) {
      if (!isThenable(value)) data = standIn(value, depth);
      if (isThenable(data)) return postpone(data, depth);
      if (typeof data !== "object" || data === null) return walkLeaf(data, depth);
    }
    if (depth === jsonDepth) {
      const where = formatPath(path.slice(0, 4));
      throw withReason(
        "size",
        new RangeError(`The output is nested more than ${jsonDepth} levels deep, under ${where}. Flatten it.`),
      );
    }
    enclosing[depth] = value;
    return isArray(data) ? walkArray(data, depth) : walkFields(data as Fields, depth);
  }

  function postpone(promise: PromiseLike<unknown>, depth: number): unknown {
    if (onlyLooks) return "[Promise]";
    if (!onPromise) throw refuse("is not ready yet. Put `await` before it", depth);
    const [savedEnclosing, savedPath] = [enclosing.slice(0, depth), path.slice(0, depth)];
    return onPromise(promise, (value) => {
      [enclosing, path] = [savedEnclosing, savedPath];
      return walk(value, depth);
    });
  }

  function write(walked: unknown): string | undefined {
    if (leastBytes > outputBytes) throw tooLarge(outputBytes);
    const json = stringify(walked) as string | undefined;
    return json && mark ? unmark(json, mark) : json;
  }

  return { walk, write };
}

/** The JSON text of a value, with the promises in it awaited. A value that JSON drops gives `undefined`. */
export async function encodeValue(value: unknown, options: EncodeOptions): Promise<string | undefined> {
  const waits: Promise<void>[] = [];
  const { walk, write } = createWalk(options, (promise, resume) => {
    let walked: unknown;
    waits.push(Promise.resolve(promise).then((resolved) => void (walked = resume(resolved))));
    return { toJSON: () => walked };
  });
  const walked = walk(value, 0);
  while (waits.length) await Promise.all(waits.splice(0));
  return write(walked);
}

/** As `encodeValue`, for when nothing can be awaited. */
export function encodeValueNow(value: unknown, options: EncodeOptions): string | undefined {
  const { walk, write } = createWalk(options);
  return write(walk(value, 0));
}

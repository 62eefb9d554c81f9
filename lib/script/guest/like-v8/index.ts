// What QuickJS lacks or does differently, where a script written for Node.js would get another result.
import type { GuestHost } from "../host";
import { defineHidden } from "../web/define";
import { addByteTexts } from "./bytes";
import { mendDate } from "./date";
import { addLastMatch } from "./last-match";
import { mendSort } from "./sort";

async function fromAsync(
  items: AsyncIterable<unknown> | Iterable<unknown> | ArrayLike<unknown>,
  map: (item: unknown, index: number) => unknown = (item) => item,
): Promise<unknown[]> {
  const isAsync = Symbol.asyncIterator in Object(items);
  const result: unknown[] = [];
  for await (const item of isAsync ? (items as AsyncIterable<unknown>) : Array.from(items as Iterable<unknown>))
    result.push(await map(item, result.length));
  return result;
}

function captureStackTrace(target: object) {
  const frames = new Error().stack?.split("\n").slice(1) ?? [];
  defineHidden(target, { stack: [Error.prototype.toString.call(target), ...frames].join("\n") });
}

/** QuickJS's own gives a negative number when the top bit is set. */
function asUintN(bits: number, value: bigint): bigint {
  const signed = BigInt.asIntN(bits, value);
  return signed < 0n ? signed + (1n << BigInt(Math.trunc(bits))) : signed;
}

/** A reviver's third argument holds the source text, by which a script keeps the digits of a long number. */
function addJsonSource(host: GuestHost) {
  const { parse } = JSON;
  defineHidden(JSON, {
    parse(text: string, reviver?: () => unknown) {
      if (typeof reviver !== "function" || reviver.length < 3) return parse(text, reviver);
      return (host.require("json-source") as { parse: typeof parse }).parse(text, reviver);
    },
  });
}

/** Leaving `items.values().map(…)` early, as `take` and `find` do, calls a `return` that an array's iterator lacks. */
function mendIteratorHelpers() {
  const helper = Object.getPrototypeOf(Reflect.get([].values(), "take").call([].values(), 0)) as Required<
    Iterator<unknown>
  >;
  const close = helper.return;
  defineHidden(helper, {
    return(this: Iterator<unknown>) {
      try {
        return close.call(this);
      } catch (error) {
        if (error instanceof TypeError && error.message === "not a function") return { value: undefined, done: true };
        throw error;
      }
    },
  });
}

export function actLikeV8(host: GuestHost): void {
  defineHidden(Array, { fromAsync });
  defineHidden(Error, { captureStackTrace });
  defineHidden(BigInt, { asUintN });
  addJsonSource(host);
  addByteTexts();
  addLastMatch();
  mendDate();
  mendIteratorHelpers();
  mendSort();
}

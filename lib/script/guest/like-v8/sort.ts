// Engines agree on a sort only when its comparison is consistent, and `a > b ? 1 : -1` or `() => -1` is not.
// V8 asks one question: whether the later of two items gives less than 0 against the earlier.
import { defineHidden } from "../web/define";

type Compare = (a: unknown, b: unknown) => number;
type IsBefore = (later: unknown, earlier: unknown) => boolean;

/** Below this, V8 sorts by insertion alone. */
const SHORT = 64;
const { sort, toSorted, filter } = Array.prototype;

/** In V8's own steps, so that even a comparison that gives NaN for a missing field has the same outcome. */
function sortShort(items: unknown[], isBefore: IsBefore): unknown[] {
  if (items.length < 2) return items;
  const isDescending = isBefore(items[1], items[0]);
  let runEnd = 2;
  while (runEnd < items.length && isBefore(items[runEnd], items[runEnd - 1]) === isDescending) runEnd++;
  const sorted = isDescending ? items.slice(0, runEnd).reverse() : items.slice(0, runEnd);
  for (const item of items.slice(runEnd)) {
    let low = 0;
    for (let high = sorted.length; low < high;) {
      const middle = (low + high) >> 1;
      if (isBefore(item, sorted[middle])) high = middle;
      else low = middle + 1;
    }
    sorted.splice(low, 0, item);
  }
  return sorted;
}

const sortLong = (items: unknown[], isBefore: IsBefore): unknown[] =>
  sort
    .call([...items.keys()], (a: number, b: number) =>
      (a > b ? isBefore(items[a], items[b]) : !isBefore(items[b], items[a])) ? -1 : 1,
    )
    .map((at: number) => items[at]);

/** Whether equal items give 0, and a pair that differs gives both signs. QuickJS's own sort then serves, and is quicker. */
function seemsConsistent(items: unknown[], compare: Compare): boolean {
  const [first] = items;
  if (compare(first, first) !== 0) return false;
  const other = items.find((item) => compare(item, first) !== 0);
  return other !== undefined && compare(other, first) * compare(first, other) < 0;
}

function sortLikeV8(items: unknown[], compare: Compare): unknown[] {
  if (items.length >= SHORT && seemsConsistent(items, compare)) return sort.call(items, compare);
  let [hasMoved, hasTrue, hasFalse] = [false, false, false];
  const sorted = (items.length < SHORT ? sortShort : sortLong)(items, (later, earlier) => {
    const order: unknown = compare(later, earlier);
    if (order === true) hasTrue = true;
    else if (order === false) hasFalse = true;
    return +(order as number) < 0 && (hasMoved = true);
  });
  // V8 would leave the items as they are, which no script means.
  if (hasTrue && hasFalse && !hasMoved)
    throw new TypeError(
      "A sort's comparison must give a number, not true or false. Write a - b, or a.localeCompare(b)",
    );
  return sorted;
}

export function mendSort(): void {
  defineHidden(Array.prototype, {
    sort(this: unknown[], compare?: Compare) {
      if (typeof compare !== "function") return sort.call(this, compare);
      const sorted = sortLikeV8(
        filter.call(this, (item) => item !== undefined),
        compare,
      );
      const { length } = this;
      // `undefined` goes last, and holes after that.
      const present = sorted.length === length ? length : filter.call(this, () => true).length;
      for (let at = 0; at < present; at++) this[at] = sorted[at];
      for (let at = present; at < length; at++) Reflect.deleteProperty(this, at);
      return this;
    },
    toSorted(this: unknown[], compare?: Compare) {
      return typeof compare === "function" ? Array.from(this).sort(compare) : toSorted.call(this, compare);
    },
  });
}

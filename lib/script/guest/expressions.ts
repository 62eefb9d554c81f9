import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { withReason } from "@/lib/script/errors/thrown";
import type { GuestExpression } from "@/lib/script/prepare/frame";
import { isThenable } from "@/lib/script/values/stand-in";

const globals = globalThis as Record<string, unknown>;

function copy(value: Json): Json {
  if (Array.isArray(value)) return value.map(copy);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]));
}

/** Puts a copy in the place of each global that is data. What it returns undoes that. */
function lendCopies(names: JsonObject, spread: string | undefined): () => void {
  const data = Object.entries({ ...(spread && (names[spread] as JsonObject)), ...names }).filter(
    ([name, value]) => name !== spread && globals[name] === value,
  );
  for (const [name, value] of data) globals[name] = copy(value);
  return () => data.forEach(([name, value]) => (globals[name] = value));
}

/** JSON would drop these, or write `null`, and the step would go on with a value that nobody meant. */
function faultOf(value: unknown): string | undefined {
  if (value === undefined) return "It gives undefined. Check its names, or end it with ?? null.";
  if (typeof value === "number" && !Number.isFinite(value))
    return `It gives ${value}. Check that each of its parts is found, and is the number that it should be.`;
  if (typeof value === "function" || typeof value === "symbol") return `It gives a ${typeof value}, and not data.`;
  return value instanceof Date && Number.isNaN(value.getTime()) ? "It gives an invalid date." : undefined;
}

/**
 * One that may change its data gets a copy, so that `sort()` in one field cannot reorder the list in another.
 * `enter` leaves the sandbox, which costs more than most expressions do. So only one that may be stopped at a limit
 * says ahead that it is running.
 */
export async function evaluateEach(
  expressions: GuestExpression[],
  names: JsonObject,
  spread: string | undefined,
  enter: (line: number) => void,
): Promise<unknown[]> {
  const values: unknown[] = [];
  for (let at = 0; at < expressions.length; at++) {
    // Taking an array apart by a pattern runs an iterator.
    const { 0: line, 1: evaluate, 2: mayRunLong, 3: mayChangeData } = expressions[at] as GuestExpression;
    try {
      if (mayRunLong) enter(line);
      const putBack = mayChangeData ? lendCopies(names, spread) : undefined;
      let value = evaluate();
      if (typeof value === "object" && isThenable(value)) value = await value;
      putBack?.();
      const fault = typeof value === "string" ? undefined : faultOf(value);
      if (fault) throw withReason("template", new Error(fault));
      if (mayRunLong) enter(0);
      values[at] = value;
    } catch (thrown) {
      enter(line);
      throw thrown;
    }
  }
  return values;
}

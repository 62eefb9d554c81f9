import type { Api, Operation, Schema } from "./operation";
import { withoutBlanks } from "./read-schema";

/** For each of an operation's parameters together, its body and its reply. What lies deeper is of any type. */
const MAX_NODES = 1500;
const MAX_DEPTH = 16;
const MAX_MERGED = 50;
/** Of fields merged or looked at, whether or not they are kept. */
const MAX_WORK = 50_000;

/** One schema with all that it refers to and is made of, and the places of those. Its own words win. */
function flatten(given: Schema, schemas: Schema[], budget: { work: number }): { flat: Schema; refs: number[] } {
  const refs: number[] = [];
  const parts: Schema[] = [];
  let left = MAX_MERGED;
  (function add(part: Schema) {
    const { ref, allOf = [] } = part;
    if (left-- <= 0 || budget.work <= 0) return;
    budget.work -= Object.keys(part.properties ?? {}).length + (part.required?.length ?? 0);
    if (ref !== undefined && !refs.includes(ref)) {
      refs.push(ref);
      add(schemas[ref] ?? {});
    }
    allOf.slice(0, MAX_MERGED).forEach(add);
    parts.push(part);
  })(given);
  const fields = new Map<string, Schema>();
  for (const [name, field] of parts.flatMap(({ properties = {} }) => Object.entries(properties))) {
    const earlier = fields.get(name);
    fields.set(name, earlier ? { allOf: [earlier, field] } : field);
  }
  const required = [...new Set(parts.flatMap((part) => part.required ?? []))];
  const { ref, allOf, ...merged } = Object.assign({}, ...parts) as Schema;
  const flat = { ...merged, ...(fields.size > 0 && { properties: Object.fromEntries(fields) }) };
  return { flat: required.length > 0 ? { ...flat, required } : flat, refs };
}

interface Task {
  given: Schema;
  /** The references on the way here. */
  above: number[];
  depth: number;
  /** Filled in when the task's turn comes. */
  made: Schema;
}

/** Level by level, so that the limit cuts what is deepest. A schema inside itself is cut there. */
function expand(roots: Schema[], schemas: Schema[], leftOut: "readOnly" | "writeOnly"): Schema[] {
  const tasks = roots.map((given): Task => ({ given, above: [], depth: 0, made: {} }));
  // Many places refer to one schema, and merging a wide one for each would add up.
  const budget = { work: MAX_WORK };
  const flattened = new Map<Schema | number, ReturnType<typeof flatten>>();
  function flatOf(given: Schema) {
    const key = given.ref !== undefined && !given.properties && !given.allOf ? given.ref : given;
    const found = flattened.get(key) ?? flatten(typeof key === "number" ? { ref: key } : key, schemas, budget);
    flattened.set(key, found);
    return typeof key === "number" ? { ...found, flat: { ...found.flat, ...given, ref: undefined } } : found;
  }

  for (const { given, above, depth, made } of tasks) {
    const { flat, refs } = flatOf(given);
    const { properties, required, items, additionalProperties, anyOf, ...plain } = flat;
    Object.assign(made, withoutBlanks(plain));
    if (tasks.length > MAX_NODES || depth > MAX_DEPTH || refs.some((ref, at) => at === 0 && above.includes(ref)))
      continue;
    if ((budget.work -= Object.keys(properties ?? {}).length + (required?.length ?? 0)) <= 0) continue;
    function child(inner: Schema): Schema {
      const task = { given: inner, above: [...above, ...refs], depth: depth + 1, made: {} };
      tasks.push(task);
      return task.made;
    }
    const fields = Object.entries(properties ?? {})
      .slice(0, MAX_NODES)
      .filter(([, field]) => !flatOf(field).flat[leftOut]);
    const kept = new Set(fields.map(([name]) => name));
    const inner: Schema = {
      properties: properties && Object.fromEntries(fields.map(([name, field]) => [name, child(field)])),
      required: required?.filter((name) => kept.has(name)),
      items: items && child(items),
      additionalProperties: additionalProperties && child(additionalProperties),
      anyOf: anyOf && anyOf.length <= MAX_MERGED ? anyOf.map(child) : undefined,
    };
    Object.assign(made, withoutBlanks(inner));
  }
  return tasks.slice(0, roots.length).map(({ made }) => made);
}

/** The operation with no references left, and of a bounded size. */
export function expandOperation(operation: Operation, { schemas }: Pick<Api, "schemas">): Operation {
  const { parameters, body, reply } = operation;
  const one = (schema: Schema, leftOut: "readOnly" | "writeOnly") => expand([schema], schemas, leftOut)[0] as Schema;
  const ofParameters = expand(
    parameters.map(({ schema }) => schema),
    schemas,
    "readOnly",
  );
  return {
    ...operation,
    parameters: parameters.map((parameter, at) => ({ ...parameter, schema: ofParameters[at] as Schema })),
    ...(body && { body: { ...body, schema: one(body.schema, "readOnly") } }),
    reply: one(reply, "writeOnly"),
  };
}

import { isJsonObject, type Json, type Path } from "@/lib/flow/json";

/**
 * What is known of a value: a bounded number of samples of it, the most trusted first.
 * Fields and items are worked out when they are asked for, so depth and size cost nothing until then.
 */
export interface Shape {
  readonly samples: readonly Json[];
  /** The same, from real inputs alone. For a field, `among` is how many of their objects it was looked for in. */
  readonly real?: Shape & { among?: number };
}

/** A top-level name that a script or a template can read. */
export interface ScopeName {
  name: string;
  description?: string;
  shape: Shape;
}

const MAX_SAMPLES = 200;
export const MAX_FIELDS = 1000;

export const UNKNOWN: Shape = { samples: [] };

export const shapeOf = (...values: (Json | undefined)[]): Shape => ({
  samples: values.filter((value) => value !== undefined),
});

/** The first items, and others spread evenly up to the last, so that a field that appears late is still seen. */
function pick<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  const head = Math.ceil(count / 2);
  const stride = (items.length - head) / (count - head);
  return Array.from(
    { length: count },
    (_, at) => items[at < head ? at : head - 1 + Math.round((at - head + 1) * stride)] as Item,
  );
}

export const mergeShapes = (shapes: readonly Shape[]): Shape => ({
  samples: pick(
    shapes.flatMap(({ samples }) => samples),
    MAX_SAMPLES,
  ),
  ...(shapes.some(({ real }) => real) && { real: mergeShapes(shapes.flatMap(({ real }) => real ?? [])) }),
});

/** Does for the real inputs what was done for all the samples. */
const withReal = (derived: Shape, { real }: Shape, derive: (real: Shape) => Shape["real"]): Shape =>
  real ? { ...derived, real: derive(real) } : derived;

export const hasObjects = (shape: Shape): boolean => shape.samples.some(isJsonObject);
export const hasArrays = (shape: Shape): boolean => shape.samples.some(Array.isArray);

const countObjects = (shape: Shape) => shape.samples.filter(isJsonObject).length;

const knownFields = new WeakMap<Shape, ReadonlyMap<string, Shape>>();

/** Every field that any sample has, in the order first seen. */
export function fieldsOf(shape: Shape): ReadonlyMap<string, Shape> {
  const known = knownFields.get(shape);
  if (known) return known;
  const fields = new Map<string, { samples: Json[]; real?: Shape["real"] }>();
  for (const sample of shape.samples.filter(isJsonObject)) {
    for (const key of Object.keys(sample).slice(0, MAX_FIELDS)) {
      if (!fields.has(key) && fields.size < MAX_FIELDS) fields.set(key, { samples: [] });
      fields.get(key)?.samples.push(sample[key] as Json);
    }
  }
  if (shape.real) {
    const [real, among] = [fieldsOf(shape.real), countObjects(shape.real)];
    for (const [key, field] of fields) field.real = { ...(real.get(key) ?? UNKNOWN), among };
  }
  knownFields.set(shape, fields);
  return fields;
}

export const fieldOf = (shape: Shape, key: string): Shape =>
  withReal(
    {
      samples: shape.samples.flatMap((sample) =>
        isJsonObject(sample) && Object.hasOwn(sample, key) ? [sample[key] as Json] : [],
      ),
    },
    shape,
    (real) => ({ ...fieldOf(real, key), among: countObjects(real) }),
  );

export function itemsOf(shape: Shape): Shape {
  const arrays = shape.samples.filter((sample): sample is Json[] => Array.isArray(sample) && sample.length > 0);
  const share = Math.ceil(MAX_SAMPLES / arrays.length);
  return withReal(mergeShapes(arrays.map((array) => ({ samples: pick(array, share) }))), shape, itemsOf);
}

/** The items at one position only, as when a tuple is unpacked. */
export const partOf = (shape: Shape, index: number): Shape =>
  shapeOf(...shape.samples.map((sample) => (Array.isArray(sample) ? sample.at(index) : undefined)));

/** An index leads to any item, with the one at that position as the first sample. */
export const childOf = (shape: Shape, key: string | number): Shape =>
  typeof key === "number" && hasArrays(shape)
    ? mergeShapes([partOf(shape, key), itemsOf(shape)])
    : fieldOf(shape, String(key));

export const shapeAt = (shape: Shape, path: Path): Shape => path.reduce<Shape>(childOf, shape);

export const listOf = (items: Shape): Shape => shapeOf([...items.samples]);

import { kindsOf } from "../shapes/describe";
import { fieldsOf, itemsOf, type ScopeName, type Shape } from "../shapes/shape";
import { describeShape } from "./suggestion";

const MAX_DECLARED_FIELDS = 2500;

interface TypeNode {
  shape: Shape;
  /** The script mentions every key on the way here. */
  mentioned: boolean;
  fields?: [string, TypeNode][];
  items?: TypeNode;
}

/** What the completion list and hovers show for a name or a field. It is written as a comment on the line before. */
export interface Note {
  type: string;
  sample: string;
  doc?: string;
}

export const writeNote = (shape: Shape, doc?: string): string =>
  `\n//${JSON.stringify({ ...describeShape(shape), doc }).replace(/[\u2028\u2029]/g, " ")}\n`;

function write({ shape, fields, items }: TypeNode): string {
  // Samples never prove that a field is absent, so every object is open.
  const members = fields?.map(([key, field]) => `${writeNote(field.shape)}${JSON.stringify(key)}: ${write(field)};`);
  const parts = [members && `{${members.join("")}[key: string]: any}`, items && `(${write(items)})[]`].filter(Boolean);
  if (parts.length > 0) return parts.join(" & ");
  const [only, ...others] = kindsOf(shape).filter((kind) => kind !== "null");
  return !only || others.length > 0 || only === "object" || only === "array" ? "any" : only;
}

/**
 * A TypeScript type for each name. Past a limit on fields the rest are `any`, so the paths that `code` mentions
 * are expanded first: whatever the size of the data, the path being typed is there.
 */
export function dataTypes(names: readonly ScopeName[], code: string): { types: string[]; complete: boolean } {
  const queues: [TypeNode[], TypeNode[]] = [[], []];
  function enqueue(shape: Shape, mentioned: boolean): TypeNode {
    const node = { shape, mentioned };
    queues[mentioned ? 0 : 1].push(node);
    return node;
  }
  const roots = names.map(({ name, shape }) => enqueue(shape, code.includes(name)));
  let room = MAX_DECLARED_FIELDS;
  for (const queue of queues) {
    for (const node of queue) {
      if (room <= (node.mentioned ? -MAX_DECLARED_FIELDS : 0)) break;
      const kinds = kindsOf(node.shape);
      if (kinds.includes("array")) node.items = enqueue(itemsOf(node.shape), node.mentioned);
      if (kinds.includes("object"))
        node.fields = [...fieldsOf(node.shape)].map(([key, field]) => [
          key,
          enqueue(field, node.mentioned && code.includes(key)),
        ]);
      room -= node.fields?.length ?? 0;
    }
  }
  return { types: roots.map(write), complete: room > 0 };
}

// An n8n export, read into nodes and wires.
import { z } from "zod";
import { formatPath, isJsonObject, type Json, type JsonObject, type Path } from "@/lib/flow/json";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { exportsIn } from "@/lib/flow/n8n-export";

/** The source is not an export, or is broken. */
export class ImportError extends Error {}

const flag = z.boolean().catch(false);
const optional = <Value>(schema: z.ZodType<Value>) => schema.optional().catch(undefined);

const nodeSchema = z.object({
  name: optional(z.string().min(1)),
  id: optional(z.string()),
  type: z.string("Each node needs a type"),
  typeVersion: z.coerce.number().catch(1),
  position: z.tuple([z.coerce.number(), z.coerce.number()]).catch([0, 0]),
  parameters: jsonObjectSchema.nullish().transform((given) => given ?? {}),
  credentials: jsonObjectSchema.catch({}),
  notes: z.string().catch(""),
  webhookId: optional(z.string()),
  ...{ disabled: flag, alwaysOutputData: flag, executeOnce: flag, continueOnFail: flag, retryOnFail: flag },
  maxTries: z.number().catch(3),
  waitBetweenTries: z.number().catch(1000),
  onError: optional(z.string()),
});

const exportSchema = z.object({
  name: z.string().min(1).catch("n8n workflow"),
  description: optional(z.string()),
  nodes: z.array(nodeSchema).min(1, "It has no nodes"),
  connections: jsonObjectSchema.nullish(),
  pinData: jsonObjectSchema.catch({}),
  settings: jsonObjectSchema.catch({}),
});

export type Node = z.infer<typeof nodeSchema> & { name: string; pinned?: Json };

export interface Wire {
  from: Node;
  output: number;
  to: Node;
  input: number;
  /** `main` for items. A model, a tool or a memory has a type of its own. */
  type: string;
}

export interface Workflow {
  name: string;
  description?: string;
  settings: JsonObject;
  nodes: Node[];
  wires: Wire[];
  /** The nodes with a wire to one that the export lacks. */
  loose: Set<Node>;
}

const listed = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : value ? [value] : []);

function readWires(nodes: Node[], connections: JsonObject): Pick<Workflow, "wires" | "loose"> {
  const byName = new Map(nodes.toReversed().map((node) => [node.name, node]));
  const [wires, loose] = [[] as Wire[], new Set<Node>()];
  for (const [name, byType] of Object.entries(connections)) {
    const from = byName.get(name);
    if (!from || !isJsonObject(byType)) continue;
    const seen = new Set<string>();
    for (const [type, outputs] of Object.entries(byType))
      for (const [output, ends] of listed(outputs).entries())
        for (const end of listed(ends)) {
          const to = isJsonObject(end) ? byName.get(String(end.node)) : undefined;
          const input = (isJsonObject(end) && Number(end.index)) || 0;
          const id = JSON.stringify([type, output, to?.name, input]);
          if (!to) loose.add(from);
          else if (!seen.has(id)) wires.push({ from, output, to, input, type });
          seen.add(id);
        }
  }
  return { wires, loose };
}

export function readWorkflow(source: Json, maxNodes: number): Workflow {
  const found = exportsIn(source);
  if (found.length === 0)
    throw new ImportError('This is not an n8n export, which is a JSON object with "nodes" and "connections".');
  if (found.length > 1) throw new ImportError(`This holds ${found.length} workflows. Import them one at a time.`);
  let given = found[0] as JsonObject;
  while (!Array.isArray(given.nodes)) given = { name: given.name ?? null, ...(given.workflow as JsonObject) };
  if (given.nodes.length > maxNodes)
    throw new ImportError(`The export has ${given.nodes.length} nodes, and the limit is ${maxNodes}.`);
  const { data, error } = exportSchema.safeParse(given);
  if (error) {
    const [{ path, message }] = error.issues as [z.core.$ZodIssue];
    throw new ImportError(`This n8n export is broken at ${formatPath(path as Path)}: ${message}.`);
  }
  const nodes = data.nodes.map((node, at): Node => {
    const name = node.name ?? node.id ?? `Node ${at + 1}`;
    return { ...node, name, pinned: Object.hasOwn(data.pinData, name) ? data.pinData[name] : undefined };
  });
  const { name, description, settings } = data;
  return { name, description, settings, nodes, ...readWires(nodes, data.connections ?? {}) };
}

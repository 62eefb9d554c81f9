import { pathsInExpression } from "@/lib/flow/expression-syntax";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import { toolFunctionName } from "@/lib/script/tool-name";
import type { Collection, Connection, Script, Tool } from "@/lib/sdk";

export interface ToolType {
  name: string;
  description: string;
  /** The fields that it is known to read from its argument. */
  fields: readonly string[];
}

/** What the project has, whether or not a script may use it. */
export interface ProjectTypes {
  tools?: readonly ToolType[];
  connections?: readonly Connection[];
  collections?: readonly Pick<Collection, "name" | "fields" | "unique">[];
}

// These only suggest names, so a match in a comment does no harm.
const READS_FIELD = /(?<![\w$.])(?:\$data|input|parameters)\??\.([\p{ID_Start}_$][\p{ID_Continue}$]*)(?![\w$(])/gu;

export function argumentFields(tool: Tool, scripts: readonly Script[] = []): string[] {
  if (tool.type === "flow") return [];
  const code = tool.type === "script" && scripts.find(({ id }) => id === tool.scriptId)?.code;
  const paths =
    tool.type === "http"
      ? placeholdersIn(tool.config).flatMap((one) => (one.code ? pathsInExpression(one.code) : pathsOf(one)))
      : [];
  const names = code
    ? [...code.matchAll(READS_FIELD)].map(([, name]) => name)
    : paths.map(([root, name]) => root === "input" && name);
  return [...new Set(names.filter((name) => typeof name === "string"))];
}

const quoted = (text: string) => JSON.stringify(text);
const comment = (text: string) => `/** ${text.replaceAll("*/", "* /")} */`;

/** `opening` is what precedes the name: nothing for a member of a type. */
export function declareTool(name: string, { tools = [] }: ProjectTypes, opening = ""): string {
  const { description, fields = [] } = tools.find((tool) => tool.name === name) ?? {};
  const members = fields.map((field) => `${quoted(field)}?: any;`).join("");
  const argument = members ? `{${members} [field: string]: any}` : "any";
  return `${comment(description || "A tool.")} ${opening} ${toolFunctionName(name)}(input?: ${argument}): Promise<any>;`;
}

function declareFields({ fields, unique }: Pick<Collection, "fields" | "unique">): string {
  const types = new Map([
    ...unique.map((name) => [name, "any"] as const),
    ...fields.map(({ name, type }) => [name, type === "json" ? "any" : type] as const),
  ]);
  return [...types].map(([name, type]) => `${quoted(name)}: ${type};`).join("");
}

/** `granted` is the step's list, in which `*` stands for all. */
export const grantedCollections = (granted: readonly string[], { collections = [] }: ProjectTypes): string[] => [
  ...new Set(granted.flatMap((name) => (name === "*" ? collections.map((collection) => collection.name) : name))),
];

/** Declares the type `CollectionCalls`. */
export function declareCollections(granted: readonly string[], { collections = [] }: ProjectTypes): string {
  const known = new Map(collections.map((collection) => [collection.name, declareFields(collection)]));
  const names = grantedCollections(granted, { collections });
  const generic = "<Name extends keyof Collections | (string & {})>(name: Name";
  return `interface Collections {${names.map((name) => `${quoted(name)}: {${known.get(name) ?? ""}};`).join("")}}
  type FieldsOf<Name> = Name extends keyof Collections ? Collections[Name] : {};
  type SystemFields = {id: string; createdAt: string; updatedAt: string; createdBy: string | null};
  type RecordOf<Name> = FieldsOf<Name> & SystemFields & {[field: string]: any};
  type DataOf<Name> = Partial<FieldsOf<Name>> & {[field: string]: any};
  type Comparison<Value> = {$gt?: Value; $gte?: Value; $lt?: Value; $lte?: Value; $ne?: Value; $in?: Value[]; $nin?: Value[]};
  type FilterOn<Fields> = {[Field in keyof Fields]?: Fields[Field] | Comparison<Fields[Field]>} & {[field: string]: any};
  interface CollectionCalls {
    /** Throws if there is no such record. */ get${generic}, id: string): Promise<RecordOf<Name>>;
    /** Oldest first. A filter is equality by field, or $gt, $gte, $lt, $lte, $ne, $in or $nin. */
    list${generic}, filter?: FilterOn<FieldsOf<Name> & SystemFields>, page?: {limit?: number; offset?: number}): Promise<RecordOf<Name>[]>;
    create${generic}, data: DataOf<Name>): Promise<RecordOf<Name>>;
    /** Throws a conflict if another run has changed one of these fields since this script read the record. */
    update${generic}, id: string, changes: DataOf<Name>): Promise<RecordOf<Name>>;
    /** Writes only while the record matches the filter, and otherwise gives null. */
    update${generic}, id: string, changes: DataOf<Name>, options: {if: FilterOn<FieldsOf<Name> & SystemFields>}): Promise<RecordOf<Name> | null>;
    delete${generic}, id: string): Promise<void>;
    /** Writes many records at once, by the collection's unique fields. */
    upsert${generic}, records: DataOf<Name>[]): Promise<{created: number; updated: number}>;
  }`;
}

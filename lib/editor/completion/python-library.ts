import type { SuggestionKind } from "./suggestion";

/** A module, or something in one, as the Python build lists it. */
export interface PythonMember {
  kind?: "function" | "method" | "class" | "module" | "constant" | "property";
  signature?: string;
  doc?: string;
  members?: Record<string, PythonMember>;
}

/** The standard library, by dotted module name. */
export type PythonLibrary = Record<string, PythonMember>;

const own = (table: Record<string, PythonMember> | undefined, name: string) =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

export function findMember(library: PythonLibrary, dotted: string): PythonMember | undefined {
  const dot = dotted.lastIndexOf(".");
  const module = own(library, dotted);
  if (module) return { kind: "module", ...module };
  return dot < 0 ? undefined : own(findMember(library, dotted.slice(0, dot))?.members, dotted.slice(dot + 1));
}

export const membersOf = (library: PythonLibrary, dotted: string): [string, PythonMember][] =>
  Object.entries(findMember(library, dotted)?.members ?? {});

/** The modules directly inside a package, or at the top when that is `""`. */
export function modulesIn(library: PythonLibrary, parent: string): [string, PythonMember][] {
  const prefix = parent && `${parent}.`;
  return Object.entries(library)
    .filter(([name]) => name.startsWith(prefix) && !name.includes(".", prefix.length))
    .map(([name, module]) => [name.slice(prefix.length), { ...module, kind: "module" }]);
}

export const SUGGESTION_KINDS: Record<NonNullable<PythonMember["kind"]>, SuggestionKind> = {
  function: "function",
  method: "function",
  class: "class",
  module: "module",
  constant: "value",
  property: "field",
};

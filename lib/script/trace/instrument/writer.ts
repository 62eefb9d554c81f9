import type { AnyNode } from "acorn";
import type MagicString from "magic-string";
import type { Place } from "@/lib/script/prepare/positions";
import type { SyntaxTree } from "@/lib/script/prepare/syntax-tree";
import type { Site, TraceDetail } from "@/lib/script/probe";
import { CLOSING, OPENING } from "../marks";
import { findScopes, isFunction } from "./scopes";

/** The variables by which instrumented code holds its `Hooks`, and the record of the call that it is in. */
export const [HOOKS, CALL] = ["__runnelHooks", "__runnelCall"];

export type Range = Pick<AnyNode, "start" | "end">;
export type Writer = ReturnType<typeof createWriter>;

function nameIn(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "PrivateIdentifier") return `#${node.name}`;
  if (node?.type === "Literal") return String(node.value);
  return node?.type === "MemberExpression" ? nameIn(node.property) : undefined;
}

function functionName(node: AnyNode | undefined, { parentOf }: SyntaxTree): string {
  if (!isFunction(node)) return "";
  if (node.id) return node.id.name;
  const parent = parentOf(node);
  if (parent?.type === "CallExpression" && parent.callee !== node) return `${nameIn(parent.callee) ?? "a"} callback`;
  if (parent?.type === "VariableDeclarator") return nameIn(parent.id) ?? "anonymous";
  if (parent?.type === "AssignmentExpression") return nameIn(parent.left) ?? "anonymous";
  return (parent && "key" in parent && nameIn(parent.key)) || "anonymous";
}

/** Adds text to a script. Inner nodes come first, as each addition goes around those before it. */
export function createWriter(tree: SyntaxTree, text: MagicString, place: Place, detail: TraceDetail) {
  const scoping = findScopes(tree);
  const sites: Site[] = [];
  const marked = (code: string) => OPENING + code + CLOSING;
  const before = (offset: number, code: string) => void text.prependRight(offset, marked(code));
  const after = (offset: number, code: string) => void text.appendLeft(offset, marked(code));

  return {
    ...scoping,
    ...{ tree, detail, sites, before, after },
    source: text.original,
    around({ start, end }: Range, open: string, close: string) {
      before(start, open);
      after(end, close);
    },
    /** Adds a site, and gives the expression that marks its moments. It will stand in the scope of `node`, or in a new one with `given`. */
    site({ start, end }: Range, node: AnyNode, given?: string): string {
      const [first, last, past] = [place(start), place(end - 1), place(end)];
      if (!first) return "0";
      const ending = !last || last.line < first.line ? first : last;
      const index = sites.length;
      sites.push({
        ...first,
        endLine: ending.line,
        endColumn: Math.max(past?.line === ending.line ? past.column : 0, ending.column + 1),
        within: functionName(scoping.functionAround(node), tree),
        function: scoping.ownerOf(node),
        ...(text.original.startsWith("debugger", start) && node.type === "DebuggerStatement" && { pauses: true }),
        ...(given && { isPattern: true }),
      });
      const parent = scoping.scopeOf(node);
      const owner = scoping.ownerOf(node);
      const scope = given ? scoping.scopes.push({ names: [given], parent, owner }) - 1 : parent;
      const mark = `${HOOKS}.at(${CALL},${index})`;
      if (detail === "moments") return mark;
      return `${mark}&&${HOOKS}.see(${CALL},${index},${scope},__runnelText=>eval(__runnelText))`;
    },
    /** An expression that gives `result`, and notes that these variables were just written. */
    wrote: (names: string[], node: AnyNode, result = "0") =>
      detail === "writes" && names.length > 0
        ? `${HOOKS}.wrote(${result},{${names.join()}},${scoping.scopeOf(node)})`
        : result,
  };
}

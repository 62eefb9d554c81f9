// A script runs as the body of a function, where `import` and `export` cannot stand.
import type { ExportDefaultDeclaration, Identifier, ImportDeclaration, Literal } from "acorn";
import type MagicString from "magic-string";
import { stepError } from "@/lib/flow/step-error";
import type { ValueRule } from "@/lib/script/job";
import { WINDMILL_CLIENT } from "@/lib/script/signature";
import { FRAME } from "./frame";
import type { Place, Position } from "./positions";
import { constantText, type SyntaxTree } from "./syntax-tree";

export interface StaticImport extends Partial<Position> {
  specifier: string;
  /** The exports that the script uses. One that it only names may be a TypeScript type. */
  names: string[];
}

export interface Modules {
  imports: StaticImport[];
  /** The specifiers of `import()` that are written out. */
  dynamicImports: string[];
  /** Declares the imported names. It belongs before the first statement. */
  header: string;
  /** Belongs after the last statement. */
  footer: string;
}

const nameOf = (node: Identifier | Literal): string => (node.type === "Identifier" ? node.name : String(node.value));

/** Each local name with its export, which is absent for `* as name`. */
const bindingsOf = ({ specifiers }: ImportDeclaration) =>
  specifiers.map((one) => ({
    local: one.local,
    exported:
      one.type === "ImportSpecifier" ? nameOf(one.imported) : one.type === "ImportDefaultSpecifier" ? "default" : null,
  }));

export function rewriteModules(tree: SyntaxTree, text: MagicString, place: Place, rule: ValueRule): Modules {
  const modules: Modules = { imports: [], dynamicImports: [], header: "", footer: "" };
  const lastSeenAt = new Map<string, number>();
  const firstSeenAt = new Map<string, number>();
  for (const node of tree.nodes) {
    if (node.type !== "Identifier") continue;
    lastSeenAt.set(node.name, Math.max(node.start, lastSeenAt.get(node.name) ?? 0));
    firstSeenAt.set(node.name, Math.min(node.start, firstSeenAt.get(node.name) ?? Infinity));
  }
  const isUsed = ({ name }: Identifier) => firstSeenAt.get(name) !== lastSeenAt.get(name);

  // The semicolon keeps the statements on either side apart.
  const erase = (start: number, end: number, replacement = ";") => text.update(start, end, replacement);

  function addImport(source: Literal, names: string[]): string {
    modules.imports.push({ specifier: String(source.value), names, ...place(source.start) });
    return `${FRAME}.imports[${modules.imports.length - 1}]`;
  }

  function rewriteImport(node: ImportDeclaration) {
    const bindings = bindingsOf(node);
    if (rule.byName && WINDMILL_CLIENT.test(String(node.source.value)) && !bindings.some(({ local }) => isUsed(local)))
      return void erase(node.start, node.end);
    const used = bindings.flatMap(({ local, exported }) => (exported !== null && isUsed(local) ? [exported] : []));
    const namespace = addImport(node.source, used);
    const isHoisted = tree.parentOf(node) === tree.program;
    const declarators = bindings.map(
      ({ local, exported }) => `${local.name}=${namespace}${exported === null ? "" : `[${JSON.stringify(exported)}]`}`,
    );
    const declaration = declarators.length ? `${isHoisted ? "const" : "var"} ${declarators.join()};` : ";";
    if (isHoisted) modules.header += declaration;
    erase(node.start, node.end, isHoisted ? ";" : declaration);
  }

  function rewriteDefaultExport({ start, end, declaration }: ExportDefaultDeclaration) {
    const isDeclaration = declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration";
    if (isDeclaration && declaration.id) {
      erase(start, declaration.start);
      modules.footer += `${FRAME}.defaultExport=${declaration.id.name};`;
      return;
    }
    // Only the keywords go: brackets between them and the expression are not part of its node.
    const keywords = /^export(?:\s|\/\*[^]*?\*\/|\/\/.*)+default/.exec(text.original.slice(start, declaration.start));
    erase(start, start + (keywords?.[0].length ?? 0), `${FRAME}.defaultExport=`);
    text.appendLeft(end, ";");
  }

  for (const node of tree.nodes) {
    if (node.type === "ImportDeclaration") rewriteImport(node);
    else if (node.type === "ExportDefaultDeclaration") rewriteDefaultExport(node);
    else if (node.type === "ExportNamedDeclaration" || node.type === "ExportAllDeclaration") {
      const named = node.type === "ExportNamedDeclaration" ? node : undefined;
      const asDefault = named?.specifiers.find(({ exported }) => nameOf(exported) === "default");
      if (node.source) addImport(node.source, []);
      else if (asDefault) modules.footer += `${FRAME}.defaultExport=${nameOf(asDefault.local)};`;
      erase(node.start, named?.declaration?.start ?? node.end);
    } else if (node.type === "ImportExpression") {
      const specifier = constantText(node.source);
      if (specifier !== undefined) modules.dynamicImports.push(specifier);
      text.update(node.start, node.start + "import".length, `${FRAME}.load`);
    } else if (node.type === "MetaProperty" && node.meta.name === "import") {
      throw stepError(
        "syntax",
        "SyntaxError: import.meta is not available, as a script is not a file",
        place(node.start),
      );
    }
  }
  return modules;
}

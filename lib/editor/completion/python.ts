import type { SyntaxNode } from "@lezer/common";
import { typeText } from "../shapes/describe";
import { fieldsOf, type Shape } from "../shapes/shape";
import type { ScriptEnvironment } from "./environment";
import { pythonSubscript } from "./notation";
import type { PythonAnalysis } from "./python-analysis";
import { isSeenAt } from "./python-bindings";
import {
  findMember,
  membersOf,
  modulesIn,
  SUGGESTION_KINDS,
  type PythonLibrary,
  type PythonMember,
} from "./python-library";
import { ModuleAnalysis, withModule } from "./python-module";
import { describeShape, RANK, type Hover, type Span, type Suggestion, type TextEdit } from "./suggestion";

// Put at the cursor, so that `input.` and `input[]` parse as what they are about to become.
const PLACEHOLDER = "_here_";
const KEYWORDS =
  `False None True and as assert async await break class continue def del elif else except finally for from
  global if import in is lambda match nonlocal not or pass raise return try while with yield`.split(/\s+/);
const IMPORT_LINE = /^\s*(?:from\s+([\w.]+)\s+import\s[\w\s,(]*|(?:from|import(?:\s+[\w. ]+,)*)\s+([\w.]*))$/;

interface Cursor {
  script: ModuleAnalysis;
  library: PythonLibrary;
  node: SyntaxNode;
  /** The word being typed, in the text without the placeholder. */
  word: Span;
}

const memberRows = (members: [string, PythonMember][], word: Span): Suggestion[] =>
  [...new Map(members)].map(([label, { kind = "constant", signature, doc }]) => ({
    ...word,
    label,
    text: label,
    kind: SUGGESTION_KINDS[kind],
    type: signature,
    doc,
    rank: RANK.builtIn,
  }));

const keyRows = (shape: Shape, edit: (key: string) => TextEdit & Partial<Suggestion>): Suggestion[] =>
  [...fieldsOf(shape)].map(([label, field]) => ({
    label,
    kind: "field",
    rank: RANK.data,
    ...describeShape(field, "python"),
    ...edit(label),
  }));

/** Turns the dots of `event.body` into subscripts, wherever they lead to data. */
function subscriptEdits(script: PythonAnalysis, node: SyntaxNode | null): TextEdit[] {
  if (node?.name !== "MemberExpression") return [];
  const access = script.accessOf(node);
  const earlier = subscriptEdits(script, node.firstChild);
  if (!access?.dotted || script.shapeOf(node).samples.length === 0) return earlier;
  return [...earlier, { from: access.object.to, to: node.to, text: pythonSubscript(access.key) }];
}

const classOf = (shape: Shape) => `builtins.${typeText(shape, "python").split(" | ")[0]}`;

function afterDot({ script, library, node, word }: Cursor): Suggestion[] {
  const object = node.parent?.firstChild;
  if (!object) return [];
  const imported = script.importedName(object);
  if (imported) return memberRows([...modulesIn(library, imported), ...membersOf(library, imported)], word);
  const shape = script.shapeOf(object);
  const alsoEdit = subscriptEdits(script, object);
  const from = word.from - 1;
  return [
    ...keyRows(shape, (key) => ({ from, to: word.to, text: pythonSubscript(key), filter: `.${key}`, alsoEdit })),
    // Matched from the dot like the keys, or the list would rank the two kinds by different text.
    ...memberRows(membersOf(library, classOf(shape)), { from, to: word.to }).map((row) => ({
      ...row,
      text: `.${row.text}`,
      filter: `.${row.text}`,
      alsoEdit,
    })),
  ];
}

/** Inside the quotes of `data["…"]` or `data.get("…")`. */
function inString({ script, node }: Cursor, code: string, offset: number): Suggestion[] {
  const names = script.namesFor(node);
  if (names) {
    const place = { from: node.from + 1, to: offset + (/^[\w./-]*/.exec(code.slice(offset))?.[0].length ?? 0) };
    return names.map((label) => ({ ...place, label, text: label, kind: "value", rank: RANK.data }));
  }
  const owner = node.parent?.parent?.firstChild;
  if (!owner || !["[", "("].includes(node.prevSibling?.name ?? "")) return [];
  const isSubscript = node.parent?.name === "Subscript";
  const object = isSubscript ? owner : node.parent?.name === "ArgList" && script.accessOf(owner)?.object;
  const quote = code[node.from];
  if (!object || (quote !== '"' && quote !== "'")) return [];
  const rest = new RegExp(`^[^${quote}\\n\\]]*${quote}${isSubscript ? "\\]?" : ""}`).exec(code.slice(offset));
  const place = { from: node.from + 1, to: offset + (rest?.[0].length ?? 0), alsoEdit: subscriptEdits(script, object) };
  const escape = (key: string) =>
    JSON.stringify(key)
      .slice(1, -1)
      .replaceAll("'", quote === "'" ? "\\'" : "'");
  return keyRows(script.shapeOf(object), (key) => ({
    ...place,
    text: `${escape(key)}${quote}${isSubscript ? "]" : ""}`,
  }));
}

function inScope({ script, library, node, word }: Cursor, { names, valueVariable }: ScriptEnvironment): Suggestion[] {
  const row = (label: string, kind: Suggestion["kind"], rank: number) => ({ ...word, label, text: label, kind, rank });
  const rows: Suggestion[] = [
    ...KEYWORDS.map((keyword) => row(keyword, "keyword", RANK.keyword)),
    ...memberRows(membersOf(library, "builtins"), word),
    ...(valueVariable ? [{ ...row(valueVariable, "variable", RANK.local), doc: "The step's output." }] : []),
    ...names.map(({ name, description, shape }) => ({
      ...row(name, "variable", RANK.data),
      ...describeShape(shape, "python"),
      doc: description,
    })),
    ...script.bindings
      .filter((binding) => isSeenAt(binding, node))
      .map((binding) => ({
        ...row(binding.name, binding.imported ? "module" : "variable", RANK.local),
        ...describeShape(script.shapeOf(binding.node), "python"),
      })),
  ];
  const subscripted = node.parent?.name === "Subscript" ? script.shapeOf(node.parent.prevSibling) : undefined;
  const keys = subscripted ? keyRows(subscripted, (key) => ({ ...word, text: JSON.stringify(key) })) : [];
  return [...new Map([...rows, ...keys].map((one) => [one.label, one])).values()];
}

export function completePython(
  code: string,
  offset: number,
  environment: ScriptEnvironment,
  standard: PythonLibrary,
): Suggestion[] {
  const library = withModule(standard, environment);
  const line = code.slice(code.lastIndexOf("\n", offset - 1) + 1, offset);
  const word = { from: offset - (/\p{ID_Continue}*$/u.exec(line.slice(-200))?.[0].length ?? 0), to: offset };
  const script = new ModuleAnalysis(code.slice(0, offset) + PLACEHOLDER + code.slice(offset), environment);
  const cursor = { script, library, word, node: script.tree.resolveInner(offset, 1) };
  if (cursor.node.name === "String") return inString(cursor, code, offset);
  if (!["PropertyName", "VariableName"].includes(cursor.node.name)) return [];

  const [, source, module] = IMPORT_LINE.exec(line) ?? [];
  if (source) return memberRows([...modulesIn(library, source), ...membersOf(library, source)], word);
  if (module !== undefined) return memberRows(modulesIn(library, module.replace(/\.?\w*$/, "")), word);
  return cursor.node.name === "PropertyName" ? afterDot(cursor) : inScope(cursor, environment);
}

export function hoverPython(
  code: string,
  offset: number,
  environment: ScriptEnvironment,
  standard: PythonLibrary,
): Hover | undefined {
  const { names } = environment;
  const library = withModule(standard, environment);
  const script = new ModuleAnalysis(code, environment);
  const token = script.tree.resolveInner(offset, 1);
  const isVariable = token.name === "VariableName";
  const node = isVariable ? token : token.name === "PropertyName" ? token.parent : token.parent?.parent;
  if (!node || (!isVariable && token.name !== "PropertyName" && token.name !== "String")) return undefined;
  const access = script.accessOf(node);
  const label = access?.key ?? script.textOf(token);
  const span = { from: token.from, to: token.to };

  const { type, sample } = describeShape(script.shapeOf(node), "python");
  const doc = isVariable && !script.declares(label) ? names.find(({ name }) => name === label)?.description : undefined;
  if (type) return { ...span, signature: `${label}: ${type}`, sample, doc };

  const owner = access ? classOf(script.shapeOf(access.object)) : "builtins";
  const member = findMember(library, script.importedName(node) ?? `${owner}.${label}`);
  return member && { ...span, signature: `${label}${member.signature ?? ""}`, doc: member.doc };
}

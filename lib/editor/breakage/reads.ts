// What a step's scripts, expressions and templates take from their scope.
import type { SyntaxNode } from "@lezer/common";
import jsonata from "jsonata";
import { requiredPaths } from "@/lib/flow/expression-syntax";
import { findStep } from "@/lib/flow/graph";
import { formatPath, type Json, type JsonObject, type Path } from "@/lib/flow/json";
import { TEMPLATE_ROOTS, type Flow, type Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { lookUp } from "@/lib/flow/template";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import { STYLES } from "@/lib/script/styles";
import type { Style } from "@/lib/script/styles/define-style";
import { theVariableMap } from "@/lib/script/styles/variables";
import { configOf, definitionOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { fieldApplies, fieldsOf, isTemplated } from "@/lib/steps/field";
import type { Case } from "@/lib/steps/switch/cases";
import { analyse } from "../completion/analyse";
import { isAssignedTo, isFirstChild, type Analysis } from "../completion/analysis";
import { flat } from "../completion/jsonata";
import { expressionNames, scriptEnvironment, templateNames } from "../completion/names";
import { MAX_ANALYSED_CHARS, placeOf } from "../hints";
import { isGlobalName } from "../hints/globals";
import { callsOf, freeNames, isGuarded } from "../hints/script-facts";
import { nodesOf, outerPathsOf } from "../rename/in-jsonata";
import { fieldOf, shapeOf, UNKNOWN, type ScopeName, type Shape } from "../shapes/shape";
import { argumentReads, n8nReads } from "./style-reads";

/** The values whose fields the flow itself decides, whatever the data. `variables` is the variable map. */
export type Table = "steps" | "context" | "vars" | "state" | "variables";

export interface Read {
  from: Table | Shape;
  key: string;
  /** The key, or a template's whole path. */
  name: string;
  /** It is written so as to go on without the field. */
  isGuarded: boolean;
  /** A template reads the caller's data, and would fail without the field. */
  isRequiredInput?: boolean;
  field: string;
  line?: number;
}

type Found = Omit<Read, "field">;

const TABLES = new Map<unknown, Table>([
  ["steps", "steps"],
  ["$steps", "steps"],
  ["context", "context"],
  ["vars", "vars"],
  ["$vars", "vars"],
  ["state", "state"],
]);

/** Tables are known by their values, so that a read through another name is found too. */
function tablesOf(names: readonly ScopeName[], style: Style): Map<unknown, Table> {
  const tables = new Map<unknown, Table>();
  for (const { name, shape } of names.filter(({ name }) => Object.hasOwn(style.names, name))) {
    const table = style.names[name] === theVariableMap ? "variables" : TABLES.get(name);
    if (table) tables.set(shape.samples[0], table);
    if (table === "context") tables.set(fieldOf(shape, "variables").samples[0], "vars");
  }
  return tables;
}

function goesOnWithout(script: Analysis, { parent }: SyntaxNode): boolean {
  if (parent?.name === "PatternProperty") return parent.getChild("Equals") !== null;
  // Python's `get`.
  if (parent?.name === "ArgList") return true;
  return parent?.name === "MemberExpression" && (parent.getChild("?.") !== null || isGuarded(script, parent));
}

function inScript(script: Analysis, style: Style): Found[] {
  const tables = tablesOf(script.names, style);
  const at = (node: SyntaxNode, key: string) => ({ key, name: key, line: placeOf(script.code, node.from).line });
  const written = new Set(script.accesses().flatMap(({ node, key }) => (isAssignedTo(node) ? key : [])));
  const reads = script.fieldReads().filter(({ key }) => !written.has(key));
  // One test for a field covers all the script's reads of it.
  const tested = new Set([
    ...reads.flatMap(({ key, keyNode }) => (goesOnWithout(script, keyNode) ? key : [])),
    ...script.all("in").map(({ parent }) => script.textOf(parent?.firstChild).slice(1, -1)),
  ]);
  const lookUps = (from: Table, method: string) =>
    callsOf(script, method, `context.${method}`).flatMap((call) => {
      const [, , key] = /^\((["'])([^\\"']+)\1\)$/.exec(script.textOf(call.lastChild)) ?? [];
      return key ? { ...at(call, key), from, isGuarded: false } : [];
    });
  return [
    ...reads.map(({ owner, key, keyNode }) => ({
      ...at(keyNode, key),
      from: tables.get(owner.samples[0]) ?? owner,
      isGuarded: tested.has(key),
    })),
    ...(style.features?.context ? [...lookUps("steps", "getStep"), ...lookUps("vars", "getVariable")] : []),
  ];
}

/** In a style where each variable is a top-level name. */
function bareNames(script: Analysis, { language }: Pick<CodeConfig, "language">): Found[] {
  const free = freeNames(script);
  return script.all("VariableName").flatMap((node) => {
    const key = script.textOf(node);
    const isOther =
      node.parent?.name === "ImportStatement" || (node.parent?.name === "CallExpression" && isFirstChild(node));
    if (isOther || !free.has(key) || script.scopeOf(node) || isGlobalName(key, language)) return [];
    if (script.names.some(({ name }) => name === key)) return [];
    return { from: "variables" as const, key, name: key, isGuarded: false, line: placeOf(script.code, node.from).line };
  });
}

const INPUT_ROOTS: unknown[] = ["input", "event", "$trigger"];

function inPath(path: Path, isGuarded: boolean, scope: Scope): Found | [] {
  const find = (keys: Path) => lookUp(keys, scope, { secrets: {} });
  let length = path.length;
  while (length > 0 && find(path.slice(0, length)) === undefined) length--;
  if (length === path.length) length--;
  const read = { key: String(path[length]), name: formatPath(path), isGuarded };
  const isBare = length === 0 && path.length > 1 && !TEMPLATE_ROOTS.some((root) => root === path[0]);
  const table = isBare ? "variables" : length === 1 && TABLES.get(path[0]);
  // Validation reports these, unless they have a fallback.
  if (table && table !== "context") return isGuarded ? { ...read, from: table } : [];
  const owner = find(path.slice(0, length));
  const isLength = typeof owner === "string" && read.key === "length";
  const isField = length > 0 && typeof path[length] === "string" && !isLength && find(path) === undefined;
  return isField ? { ...read, isRequiredInput: !isGuarded && INPUT_ROOTS.includes(path[0]), from: shapeOf(owner) } : [];
}

function inExpression(code: string, scope: Scope, flow: Flow): Found[] {
  if (code.length > MAX_ANALYSED_CHARS) return [];
  // As an item of a list, since in round brackets a field alone would count as a test for it.
  const script = analyse(`[${code}\n]`, "javascript", templateNames([scope]));
  const required = requiredPaths(code);
  const isEarlier = (key: string) => scope.ancestors.some(({ step }) => step.key === key);
  const isLeftToValidation = ({ from, key }: Found) =>
    from === "variables"
      ? findStep(flow, key) !== undefined && required.some(([root]) => root === key)
      : !isEarlier(key) && required.some(([root, name]) => TABLES.get(root) === from && name === key);
  return [
    ...[...inScript(script, STYLES.transform), ...bareNames(script, { language: "javascript" })].filter(
      (read) => !isLeftToValidation(read) && !(read.from === "variables" && read.key === "secrets"),
    ),
    ...required.filter(([root]) => INPUT_ROOTS.includes(root)).flatMap((path) => inPath(path, false, scope)),
  ];
}

const inTemplates = (value: Json, scope: Scope, flow: Flow): Found[] =>
  placeholdersIn(value).flatMap((placeholder) =>
    placeholder.code === undefined
      ? pathsOf(placeholder).flatMap((path) => inPath(path, placeholder.terms.length > 1, scope))
      : inExpression(placeholder.code, scope, flow),
  );

function inJsonata(expression: string, names: readonly ScopeName[]): Found[] {
  let tree: unknown;
  try {
    tree = jsonata(expression).ast();
  } catch {
    // Validation reports the syntax error.
    return [];
  }
  const tables = tablesOf(names, STYLES.transform);
  const named = (name: unknown) => flat(names.find((one) => one.name === name)?.shape ?? UNKNOWN);
  const outer = new Set(outerPathsOf(tree));
  const isGuarded = /\$exists|\?/.test(expression);
  return [...nodesOf(tree)].flatMap((path) => {
    const reads: Found[] = [];
    let owner = outer.has(path) ? named("last_output") : UNKNOWN;
    for (const { type, value } of path.steps ?? []) {
      const key = String(value);
      if (type === "variable") owner = key === "" ? owner : named(key);
      else if (type !== "name") break;
      else {
        reads.push({ from: tables.get(owner.samples[0]) ?? owner, key, name: key, isGuarded });
        owner = flat(fieldOf(owner, key));
      }
    }
    return reads;
  });
}

/** In brackets, as in an `if`, so that a field alone counts as a test for it. */
const inCondition = (code: string, scope: Scope): Found[] =>
  code.length > MAX_ANALYSED_CHARS
    ? []
    : inScript(analyse(`(${code}\n)`, "javascript", expressionNames([scope])), STYLES.transform);

/** `code` is the step's script, its own or a saved one, if that is known. */
export function readsOf(flow: Flow, step: Step, scope: Scope, code?: CodeConfig): Read[] {
  const config = configOf(step) as JsonObject;
  const inFields = fieldsOf(definitionOf(step).config).flatMap((field) => {
    const value = config[field.name];
    let reads: Found[] = [];
    if (value === undefined || !fieldApplies(field, config)) return [];
    if (isTemplated(field)) reads = inTemplates(value, scope, flow);
    else if (field.control === "cases") reads = (value as Case[]).flatMap(({ when }) => inCondition(when, scope));
    else if (typeof value !== "string" || value.length > MAX_ANALYSED_CHARS) return [];
    else if (field.control === "jsonata") reads = inJsonata(value, expressionNames([scope]));
    else if (field.control === "javascript") reads = inCondition(value, scope);
    return reads.map((read) => ({ ...read, line: undefined, field: field.name }));
  });
  if (!code) return inFields;
  const style = STYLES[code.style];
  const { names } = scriptEnvironment({ flow, stepKey: step.key, config: code }, [scope]);
  const script = analyse(code.code, code.language, names);
  const fieldReads = inScript(script, style);
  const inCode = [
    ...(code.style === "n8n" ? n8nReads(script, flow, step.key, fieldReads) : fieldReads),
    ...(code.style === "arguments" ? argumentReads(script, code, scope) : []),
    ...(style.spread ? bareNames(script, code) : []),
  ];
  return [...inFields, ...inCode.map((read) => ({ ...read, field: "code" }))];
}

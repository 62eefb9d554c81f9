// All that a step may read, erring towards too much: a read that is missed would change a result.
import { configsOf } from "@/lib/engine/reach";
import { pathsInExpression } from "@/lib/flow/expression-syntax";
import { allSteps } from "@/lib/flow/graph";
import type { Json, JsonObject, Path } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import { TEMPLATE_ROOTS, type Flow, type Step } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import type { Language } from "@/lib/script/job";
import { STYLES } from "@/lib/script/styles";
import type { Style } from "@/lib/script/styles/define-style";
import { definitionOf } from "@/lib/steps";
import { codeConfig } from "@/lib/steps/code/config";
import { fieldApplies, fieldsOf, isTemplated } from "@/lib/steps/field";
import type { Case } from "@/lib/steps/switch/cases";
import { isGlobalName } from "../hints/globals";
import { outerReads } from "../rename/in-script";
import { HISTORY, rootsOf, VARIABLES } from "./style-roots";

/** Without a field, the whole of the root. */
export type Read = [root: string, field?: string];

/** Ways for a script to reach a name without spelling it. */
const INDIRECT = ["eval", "exec", "Function", "globalThis", "globals", "locals"];

const fieldOf = (key: Path[number] | undefined) => (typeof key === "string" && key !== "length" ? key : undefined);

function inPath([name, key]: Path): Read[] {
  const root = String(name);
  if (root === "$trigger") return [["event"]];
  const isRoot = root.startsWith("$") || TEMPLATE_ROOTS.some((one) => one === root);
  return [isRoot ? [root, fieldOf(key)] : [VARIABLES, root]];
}

const inTemplates = (value: Json): Read[] =>
  placeholdersIn(value)
    .flatMap((one) =>
      one.code === undefined
        ? pathsOf(one)
        : pathsInExpression(one.code).filter(([name]) => !isGlobalName(String(name), "javascript")),
    )
    .flatMap(inPath);

function inScript(code: string, language: Language, style: Style): Read[] {
  // Its guest is handed the run, and makes names and arguments of it.
  if (style.sends) return [[HISTORY]];
  const roots = rootsOf(style);
  const reads = outerReads(code, language).flatMap(([name, field]): Read[] => {
    const root = roots.get(name) ?? ["item", "index"].find((one) => one === name);
    if (root) return [[root, fieldOf(field)]];
    if (INDIRECT.includes(name)) return [[HISTORY]];
    return style.spread && !isGlobalName(name, language) ? [[VARIABLES, name]] : [];
  });
  const usesModule = /["']runnel["']|\b(from|import) runnel\b/.test(code);
  if (usesModule && /\bstore\b/.test(code)) reads.push(["store"]);
  if (usesModule && /\blink\b/.test(code)) {
    const calls = [...code.matchAll(/\blink\s*\(\s*(?:["'](\w+)["']\s*\))?/g)];
    reads.push(...(calls.length > 0 ? calls : [[]]).map(([, key]): Read => ["$links", key]));
  }
  // The guest makes further names of such a value, which a script may use in its place.
  return [...roots.values()].includes(HISTORY) ? [...reads, [HISTORY]] : reads;
}

const inJsonata = (code: string): Read[] =>
  [
    ...code.matchAll(/\$(input|event|state|steps|vars|item|index|eval)\b(?:\.([\p{ID_Start}_]\p{ID_Continue}*))?/gu),
  ].map(([, root = "", field]) => (root === "eval" ? [HISTORY] : [root, fieldOf(field)]));

function inConfig(step: Step, written: JsonObject): Read[] {
  const definition = definitionOf(step);
  const config = definition.config.parse(written) as JsonObject;
  const inCondition = (code: string) => inScript(code, "javascript", STYLES.transform);
  const reads = fieldsOf(definition.config).flatMap((field) => {
    const value = config[field.name];
    if (value == null || !fieldApplies(field, config)) return [];
    if (isTemplated(field)) return inTemplates(value);
    if (field.control === "cases") return (value as Case[]).flatMap(({ when }) => inCondition(when));
    if (field.control === "javascript") return inCondition(String(value));
    return field.control === "jsonata" ? inJsonata(String(value)) : [];
  });
  if (step.kind !== "code") return reads;
  const { code, language, style, scriptId, codeFrom } = codeConfig.parse(written);
  return (scriptId ?? codeFrom) == null
    ? [...reads, ...inScript(code, language, STYLES[style])]
    : [...reads, [HISTORY]];
}

const ownReads = cached((step: Step) => configsOf(step).flatMap((config) => inConfig(step, config)));

/** The state keys that a step may write with any of its fallbacks, not counting its body. */
export const ownWrites = (step: Step): string[] =>
  configsOf(step).flatMap((config) => definitionOf(step).writes?.(definitionOf(step).config.parse(config)) ?? []);

/** A step's reads, its body's aside, with each bare name replaced by what it may mean in this flow. */
export function readsOf(flow: Flow, step: Step): Read[] {
  const steps = allSteps(flow).map((placed) => placed.step);
  return ownReads(step).flatMap(([root, name]): Read[] => {
    if (root !== VARIABLES) return [[root, name]];
    if (name === undefined) return [[HISTORY]];
    const named = steps.filter((other) => other.key === name || variableName(other) === name);
    const isState = steps.some((other) => ownWrites(other).includes(name));
    const isTaken = isState || named.some((other) => variableName(other) === name);
    return [
      ...named.map(({ key }): Read => ["steps", key]),
      ...(isState ? [["state", name] as Read] : []),
      ...(isTaken ? [] : [["input", name] as Read]),
    ];
  });
}

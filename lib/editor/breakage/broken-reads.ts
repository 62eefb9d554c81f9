// Each later step is read twice, against the old output and the new. A read that only the old one answers is broken.
import jsonata from "jsonata";
import { problemAt } from "@/lib/engine/problem";
import { idleRecord } from "@/lib/engine/records";
import { allSteps, descendantKeys, findStep } from "@/lib/flow/graph";
import { formatPath, type Json, type JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { lookUp } from "@/lib/flow/template";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import type { Language } from "@/lib/script/job";
import { configOf, definitionOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { fieldApplies, fieldsOf, isTemplated } from "@/lib/steps/field";
import { JavaScriptAnalysis } from "../completion/javascript-analysis";
import { flat } from "../completion/jsonata";
import { PythonAnalysis } from "../completion/python-analysis";
import { inputCtxOf, updateStep } from "../edits/fields";
import { MAX_ANALYSED_CHARS, placeOf } from "../hints";
import type { Breakage } from "../problems";
import { nodesOf } from "../rename/in-jsonata";
import { assumedScope } from "../shapes/assumed-scope";
import { expressionNames, scriptEnvironment } from "../completion/names";
import { fieldOf, UNKNOWN, type ScopeName, type Shape } from "../shapes/shape";
import { hasOwnCode } from "../step-test/diagnose";
import { hasVanished, type OutputChange } from "./vanished";

type Pair<Value> = { before: Value; after: Value };
type Read = { name: string; line?: number };

const both = <From, To>({ before, after }: Pair<From>, change: (one: From) => To): Pair<To> => ({
  before: change(before),
  after: change(after),
});

function inScript(code: string, language: Language, names: Pair<readonly ScopeName[]>): Read[] {
  if (code.length > MAX_ANALYSED_CHARS) return [];
  const Analysis = language === "python" ? PythonAnalysis : JavaScriptAnalysis;
  const { before, after } = both(names, (known) => new Analysis(code, known).fieldReads());
  return before
    .filter(({ owner, key }, at) => hasVanished(owner, after[at]?.owner ?? UNKNOWN, key))
    .map(({ key, keyNode }) => ({ name: key, line: placeOf(code, keyNode.from).line }));
}

function inTemplates(value: Json, scopes: Pair<Scope>): Read[] {
  const paths = placeholdersIn(value).flatMap(pathsOf);
  return paths.flatMap((path) => {
    const { before, after } = both(scopes, (scope) => lookUp(path, scope, { secrets: {} }));
    return before !== undefined && after === undefined ? { name: formatPath(path) } : [];
  });
}

function pathsIn(expression: string) {
  try {
    return [...nodesOf(jsonata(expression).ast())].flatMap(({ steps }) => (steps ? [steps] : []));
  } catch {
    // The step's own preview reports the syntax error.
    return [];
  }
}

function inJsonata(expression: string, names: Pair<readonly ScopeName[]>): Read[] {
  const named = (name: unknown) => both(names, (all) => flat(all.find((one) => one.name === name)?.shape ?? UNKNOWN));
  return pathsIn(expression).flatMap((steps): Read[] => {
    let owner: Pair<Shape> = named("last_output");
    for (const { type, value } of steps) {
      const key = String(value);
      if (type === "variable") owner = key === "" ? owner : named(key);
      else if (type !== "name") return [];
      else if (hasVanished(owner.before, owner.after, key)) return [{ name: key }];
      else owner = both(owner, (shape) => flat(fieldOf(shape, key)));
    }
    return [];
  });
}

function readsOf(flow: Flow, step: Step, scopes: Pair<Scope>): (Read & { field: string })[] {
  const config = configOf(step) as JsonObject;
  const common = () => both(scopes, (scope) => expressionNames([scope]));
  const inFields = fieldsOf(definitionOf(step).config).flatMap((field) => {
    const value = config[field.name];
    let reads: Read[] = [];
    if (value === undefined || !fieldApplies(field, config)) return [];
    if (isTemplated(field)) reads = inTemplates(value, scopes);
    else if (field.control === "javascript") reads = inScript(String(value), "javascript", common());
    else if (field.control === "jsonata") reads = inJsonata(String(value), common());
    return reads.map(({ name }) => ({ name, field: field.name }));
  });
  const code = step.kind === "code" && (configOf(step) as CodeConfig);
  if (!code || !hasOwnCode(code)) return inFields;
  const names = both(scopes, (scope) => scriptEnvironment({ flow, stepKey: step.key, config: code }, [scope]).names);
  return [...inFields, ...inScript(code.code, code.language, names).map((read) => ({ ...read, field: "code" }))];
}

const textOf = cached((step: Step) => stringifyJson(step.config));

export function brokenReads(draft: Flow, change: OutputChange): Breakage[] {
  const { key: cause, names } = change;
  // A triggered run gets the step's real output, whatever is pinned.
  const flow = updateStep(draft, cause, { pinned: undefined });
  const later = descendantKeys(findStep(flow, cause)?.graph ?? flow, cause);
  const spellings = names.map((name) => JSON.stringify(name).slice(1, -1));
  return allSteps(flow).flatMap(({ step, loops }) => {
    if (step.disabled || ![...loops, step].some(({ key }) => later.has(key))) return [];
    if (!spellings.some((name) => textOf(step).includes(name))) return [];
    const scopes = both(change, (output) =>
      assumedScope(flow, step.key, inputCtxOf(flow), (key) =>
        key === cause ? idleRecord("succeeded", { output }) : undefined,
      ),
    );
    return readsOf(flow, step, scopes).map(({ name, line, field }) => {
      const message = `${line ? `Line ${line} reads` : "It reads"} ${name}, which ${cause} no longer gives.`;
      const problem = problemAt(step.key, { severity: "warning", code: "VANISHED_FIELD", field, message });
      return { ...problem, severity: "warning" as const, step: step.key, cause, name };
    });
  });
}

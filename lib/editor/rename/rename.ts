import { allSteps, descendantKeys, type Placed } from "@/lib/flow/graph";
import { isJsonObject, valueAt, type Json, type JsonObject, type JsonDraft } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { Flow, FlowTest, InputCtx, Step } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import { STYLES } from "@/lib/script/styles";
import type { Style } from "@/lib/script/styles/define-style";
import type { Language } from "@/lib/script/job";
import { configOf, definitionOf } from "@/lib/steps";
import { codeConfig } from "@/lib/steps/code/config";
import { fieldsOf, isTemplated } from "@/lib/steps/field";
import type { Case } from "@/lib/steps/switch/cases";
import { inputCtxOf, patch, setInputCtx, updateFlow, updateStep } from "../edits/fields";
import { mapGraphs, mapSame, mapSteps, requireStep } from "../graphs";
import { followLabels } from "./follow-labels";
import { holdersIn, isVariable, type Findings, type Renaming } from "./holders";
import { findInJsonata } from "./in-jsonata";
import { findInScript } from "./in-script";
import { findInTemplate } from "./in-template";

/** Something that may still use the old key. */
export interface Leftover {
  step: string;
  line?: number;
  reason: string;
}

export interface Renamed {
  flow: Flow;
  /** How many references were rewritten. */
  rewritten: number;
  leftovers: Leftover[];
}

const textOf = cached((step: Step) => stringifyJson(step));

function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return mapSame(value, (item) => mapStrings(item, change));
  if (!isJsonObject(value)) return value;
  return patch(
    value,
    Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, change)])),
  );
}

function renameField<Value>(byKey: Record<string, Value> | undefined, from: string, to: string) {
  if (!byKey || !Object.hasOwn(byKey, from)) return byKey;
  return Object.fromEntries(Object.entries(byKey).map(([key, value]) => [key === from ? to : key, value]));
}

const renameInCtx = (ctx: InputCtx, from: string, to: string): InputCtx =>
  patch(ctx, { steps: renameField(ctx.steps, from, to) });

const renameInPath = (path: string, from: string, to: string): string =>
  path.replace(/^requests\.([^.[]+)/, (all, key) => (key === from ? `requests.${to}` : all));

const renameInTest = (test: FlowTest, from: string, to: string): FlowTest =>
  patch(test, {
    ctx: renameInCtx(test.ctx, from, to),
    recorded: renameField(test.recorded, from, to),
    ignore: test.ignore && mapSame(test.ignore, (path) => renameInPath(path, from, to)),
  });

/** Whether a bare `{{key}}` would find a variable before it came to the step's key. */
function isKeyHidden(flow: Flow, step: Step): boolean {
  if (variableName(step) === step.key) return false;
  const { input, state } = inputCtxOf(flow);
  const names = allSteps(flow).flatMap(({ step: other }) => [
    variableName(other),
    ...(definitionOf(other).writes?.(configOf(other)) ?? []),
  ]);
  return names.includes(step.key) || [input, state].some((fields) => valueAt(fields, [step.key]) !== undefined);
}

/** When several branches always end a graph, its output is an object by their keys. */
function endLeftovers({ step, graph, loops }: Placed, to: string): Leftover[] {
  const isEnd = ({ key }: Step) =>
    !graph.edges.some(({ from }) => from === key) && (loops.length > 0 || graph.edges.some((edge) => edge.to === key));
  if (!isEnd(step) || graph.steps.filter(isEnd).length < 2 || graph.edges.some(({ port }) => port)) return [];
  const whose = loops.length > 0 ? "each pass" : "the flow";
  return [
    { step: to, reason: `The output of ${whose} has a field for each last step. Its field ${step.key} is now ${to}.` },
  ];
}

interface RenameOptions {
  /** The step's new name. An empty one removes it. */
  name?: string;
  /** A step that nowhere spells the old key is not parsed, and so raises no doubts. */
  mentionsOnly?: boolean;
}

/** Gives a step a new key or name, and rewrites the templates, scripts and expressions that refer to it. */
export function renameStep(flow: Flow, from: string, to: string, { name, mentionsOnly }: RenameOptions = {}): Renamed {
  const named = name === undefined ? flow : updateStep(flow, from, { name: name || undefined });
  return followLabels(flow, changeKey(named, from, to, mentionsOnly), from, to);
}

function changeKey(flow: Flow, from: string, to: string, mentionsOnly = false): Renamed {
  if (from === to) return { flow, rewritten: 0, leftovers: [] };
  const renamed = requireStep(flow, from);
  const later = descendantKeys(renamed.graph, from);
  const placedByKey = new Map(allSteps(flow).map((placed) => [placed.step.key, placed]));
  const hidden = isKeyHidden(flow, renamed.step);
  const leftovers = endLeftovers(renamed, to);
  let rewritten = 0;

  function rewriteStep(step: Step): Step {
    if (mentionsOnly && !textOf(step).includes(from)) return step;
    const { loops } = placedByKey.get(step.key) as Placed;
    const isVisible = [...loops, step].some(({ key }) => later.has(key));
    const isJoined = () => new Set(renamed.graph.edges.filter((edge) => edge.to === step.key).map((edge) => edge.from));
    const renaming = (): Renaming => ({
      step: renamed.step,
      to,
      isVisible,
      isJoined: isJoined().has(from) && isJoined().size > 1,
    });
    const shownKey = step.key === from ? to : step.key;

    function apply(text: string, { splices, doubts }: Findings, hasLines = false): string {
      for (const { at, reason } of isVisible ? doubts : []) {
        const line = hasLines ? text.slice(0, at).split("\n").length : undefined;
        if (!leftovers.some((other) => other.step === shownKey && other.line === line && other.reason === reason))
          leftovers.push({ step: shownKey, line, reason });
      }
      rewritten += splices.length;
      const ordered = splices.toSorted((a, b) => a.start - b.start);
      return (
        ordered
          .map(({ start, text: inserted }, at) => text.slice(ordered[at - 1]?.end ?? 0, start) + inserted)
          .join("") + text.slice(ordered.at(-1)?.end ?? 0)
      );
    }

    function inScript(code: string, language: Language, style: Style): string {
      if (!code.includes(from) && !isVisible) return code;
      const spread = isVariable(renaming()) ? style.spread : undefined;
      return apply(
        code,
        findInScript(code, language, { from, to, holders: holdersIn(style, flow, renaming()), spread }),
        true,
      );
    }
    const inTemplate = (text: string) =>
      text.includes("{{") ? apply(text, findInTemplate(text, renaming(), isVisible && !hidden)) : text;

    /** `config` is the step's own, or a fallback's that is laid over it. */
    function rewriteConfig(config: JsonObject): JsonObject {
      const changes: JsonDraft = {};
      for (const field of fieldsOf(definitionOf(step).config)) {
        const value = config[field.name];
        if (value === undefined) continue;
        if (isTemplated(field)) changes[field.name] = mapStrings(value, inTemplate);
        else if (field.control === "cases")
          changes[field.name] = mapSame(value as Case[], (one) =>
            one.when ? patch(one, { when: inScript(one.when, "javascript", STYLES.transform) }) : one,
          );
        else if (typeof value !== "string") continue;
        else if (field.control === "javascript") changes[field.name] = inScript(value, "javascript", STYLES.transform);
        else if (field.control === "jsonata") changes[field.name] = apply(value, findInJsonata(value, renaming()));
      }
      if (step.kind === "code") {
        const { language, style, scriptId, codeFrom } = codeConfig.parse({ ...step.config, ...config });
        if (typeof config.code === "string") changes.code = inScript(config.code, language, STYLES[style]);
        if ((scriptId ?? codeFrom) != null)
          apply("", { splices: [], doubts: [{ at: 0, reason: "Its code is not kept in this flow." }] });
      }
      return patch(config, changes);
    }

    const { onError } = step;
    const fallbacks =
      onError?.fallbacks &&
      mapSame(onError.fallbacks, (one) => ("config" in one ? patch(one, { config: rewriteConfig(one.config) }) : one));
    return patch(step, {
      key: shownKey,
      sample: step.sample && renameInCtx(step.sample, from, to),
      config: rewriteConfig(step.config),
      onError: onError && patch(onError, { fallbacks }),
    });
  }

  const rekey = (key: string) => (key === from ? to : key);
  let next = mapGraphs(mapSteps(flow, rewriteStep), (graph) => ({
    ...graph,
    edges: mapSame(graph.edges, (edge) => patch(edge, { from: rekey(edge.from), to: rekey(edge.to) })),
  }));
  const ctx = renameInCtx(inputCtxOf(next), from, to);
  if (ctx !== inputCtxOf(next)) next = setInputCtx(next, ctx);
  next = updateFlow(next, {
    tests: next.tests && mapSame(next.tests, (test) => renameInTest(test, from, to)),
  });
  return { flow: next, rewritten, leftovers };
}

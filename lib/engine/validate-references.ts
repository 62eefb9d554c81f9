import { namesInExpression, requiredPaths } from "@/lib/flow/expression-syntax";
import { findStep, visibleSteps, type Placed } from "@/lib/flow/graph";
import { formatPath, valueAt, type JsonObject, type Path } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { TEMPLATE_ROOTS, type Flow } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import {
  isUnreadable,
  parseTemplate,
  pathsOf,
  stringsIn,
  unreadableMessage,
  type TemplatePart,
} from "@/lib/flow/template-syntax";
import { configOf, definitionOf } from "@/lib/steps";
import type { ConfigProblem } from "@/lib/steps/define-step";
import { SECRETS_MESSAGE } from "@/lib/steps/evaluate-expressions";
import { fieldApplies, fieldsOf, isTemplated } from "@/lib/steps/field";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { linksAround } from "./links";
import { stateKeysWithin } from "./validate-state";

type Fault = Omit<ConfigProblem, "field">;

const unknown = (severity: Fault["severity"], message: string): Fault => ({
  code: "UNKNOWN_REFERENCE",
  severity,
  message,
});

const SINGLE_BRACES = /\{\s*(?:input|event|last_output|state|steps|vars|item)[.[][\w.[\]]*\s*\}/;

/** Gives a function that says why a path can find nothing from this step. It is an error only when no input could change that. */
function referenceChecker(flow: Flow, { step, loops }: Placed): (path: Path) => Fault | undefined {
  const visible = lazy(() => visibleSteps(flow, step.key));
  const sample = lazy(() => triggerConfigOf(flow).sample as JsonObject | undefined);
  // A later step of a loop's body can write state for the next pass.
  const isInState = (name: string) =>
    valueAt(sample(), ["state", name]) !== undefined ||
    [...visible(), ...loops].flatMap(stateKeysWithin).includes(name);
  const notAnAncestor = (key: string) =>
    findStep(flow, key) ? `"${key}" does not run before this step.` : `there is no step "${key}".`;

  return (path) => {
    const [root = "", name] = path.map(String);
    const reads = `${formatPath(path)} cannot be read:`;
    if (root === "secrets")
      return definitionOf(step).readsSecrets
        ? undefined
        : unknown("error", `${reads} secrets are for HTTP steps only.`);
    if (root === "item" || root === "index")
      return loops.length > 0 ? undefined : unknown("warning", `${reads} this step is not inside a loop.`);
    if (root === "$links") {
      const links = linksAround(flow, step.key);
      if (links && (name === undefined || Object.hasOwn(links, name))) return undefined;
      return unknown("error", `${reads} only an Approval or a Callback has a link, and one in a loop only within it.`);
    }
    if (TEMPLATE_ROOTS.some((known) => known === root)) {
      if (name === undefined) return undefined;
      if ((root === "steps" || root === "$steps") && !visible().some(({ key }) => key === name))
        return unknown("error", `${reads} ${notAnAncestor(name)}`);
      if (root === "vars" && !flow.variables?.some((variable) => variable.name === name))
        return unknown("error", `${reads} the flow has no variable "${name}".`);
      return root === "state" && !isInState(name)
        ? unknown("warning", `${reads} no earlier step sets "${name}".`)
        : undefined;
    }
    const isKnown =
      visible().some((other) => other.key === root || variableName(other) === root) ||
      isInState(root) ||
      valueAt(sample(), ["input", root]) !== undefined;
    if (isKnown) return undefined;
    return findStep(flow, root)
      ? unknown("error", `${reads} ${notAnAncestor(root)}`)
      : unknown("warning", `"${root}" is not an earlier step or a state key, so it must be a field of the input.`);
  };
}

/** Faults in the templates of a step's fields. */
export function referenceProblems(flow: Flow, placed: Placed): ConfigProblem[] {
  const { step } = placed;
  const checkPath = referenceChecker(flow, placed);
  function checkExpression(code: string): Fault | undefined {
    if (namesInExpression(code).includes("secrets")) return unknown("error", SECRETS_MESSAGE);
    // Any other name may be one of JavaScript's own.
    const isOurs = ([name]: Path) => TEMPLATE_ROOTS.some((root) => root === name) || findStep(flow, String(name));
    return requiredPaths(code).filter(isOurs).map(checkPath).find(Boolean);
  }
  function checkPart(part: TemplatePart): Fault | undefined {
    if (typeof part === "string") {
      const [single] = SINGLE_BRACES.exec(part) ?? [];
      return single === undefined
        ? undefined
        : {
            code: "SINGLE_BRACES",
            severity: "warning",
            message: `${single} is plain text. For its value, write {${single}}.`,
          };
    }
    if (isUnreadable(part)) return { code: "INVALID_TEMPLATE", severity: "error", message: unreadableMessage(part) };
    if (part.code !== undefined) return checkExpression(part.code);
    // With a fallback, finding nothing is expected.
    return part.terms.length === 1 ? pathsOf(part).map(checkPath)[0] : undefined;
  }
  return fieldsOf(definitionOf(step).config)
    .filter((field) => isTemplated(field) && fieldApplies(field, configOf(step) as JsonObject))
    .flatMap(({ name }) =>
      stringsIn(step.config[name])
        .flatMap(parseTemplate)
        .flatMap((part) => checkPart(part) ?? [])
        .map((fault) => ({ ...fault, field: name })),
    );
}

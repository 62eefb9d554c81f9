import { pathsInExpression } from "@/lib/flow/expression-syntax";
import { formatPath, isIdentifier, type JsonObject, type Path } from "@/lib/flow/json";
import { withExpressions, type Scope } from "@/lib/flow/scope";
import { messageOf, toFailure } from "@/lib/flow/step-error";
import { asSubtraction, fillValue, lookUp } from "@/lib/flow/template";
import { pathsOf, placeholdersIn, shortSource, type Placeholder } from "@/lib/flow/template-syntax";
import { findExpressions, type Expressions } from "@/lib/steps/expressions";
import { applyEdits } from "../completion/suggestion";
import { shortText } from "../shapes/describe";
import { SECRET_MASK } from "../completion/names";
import { childOf, fieldsOf, type ScopeName } from "../shapes/shape";
import { nearestName } from "./nearest";

export interface TemplateReading {
  text: string;
  isFault?: boolean;
  fix?: { label: string; template: string };
}

const SINGLE_BRACES = /(?<!\{)\{\s*(?:input|event|last_output|state|steps|vars|item)[.[][\w.[\]]*\s*\}(?!\})/g;
const SHOWN_CHARS = 200;

/** The first key that leads nowhere, and the nearest name as it would be written in its place. */
function findSlip(path: Path, names: readonly ScopeName[]) {
  let shape = names.find(({ name }) => name === path[0])?.shape;
  let known: Iterable<string> = names.map(({ name }) => name);
  let at = 0;
  for (; shape?.samples.length && ++at < path.length; shape = childOf(shape, path[at] as string))
    known = fieldsOf(shape).keys();
  const name = at < path.length && nearestName(String(path[at]), known);
  if (!name || name === path[at]) return undefined;
  return { at, name, text: isIdentifier(name) ? `${at > 0 ? "." : ""}${name}` : `[${JSON.stringify(name)}]` };
}

/** Where a key of a path is written. In an expression, only one in a path that is written plainly is found. */
function spanOf({ start, source, terms: [term] }: Placeholder, path: Path, at: number) {
  if (term) return "path" in term ? term.spans[at] : undefined;
  const written = formatPath(path.slice(0, at + 1));
  const found = source.indexOf(written);
  // A name that is not the data's may be JavaScript's, or a parameter.
  if (at === 0 || found < 0) return undefined;
  return { start: start + found + formatPath(path.slice(0, at)).length, end: start + found + written.length };
}

function offerName(template: string, placeholder: Placeholder, names: readonly ScopeName[]) {
  const paths = placeholder.code ? pathsInExpression(placeholder.code) : pathsOf(placeholder).slice(0, 1);
  return paths.flatMap((path): TemplateReading | [] => {
    const slip = findSlip(path, names);
    const span = slip && spanOf(placeholder, path, slip.at);
    if (!span) return [];
    const fixed = applyEdits(template, [{ from: span.start, to: span.end, text: slip.text }]);
    const text = `Nothing is at ${formatPath(path.slice(0, slip.at + 1))}.`;
    return { text, isFault: true, fix: { label: `Use ${slip.name}`, template: fixed } };
  })[0];
}

function offerSubtraction(template: string, placeholder: Placeholder, scope: Scope): TemplateReading | undefined {
  const [path = []] = pathsOf(placeholder);
  const text = asSubtraction(placeholder, scope);
  if (!text || lookUp(path, scope, { secrets: {} }) !== undefined) return undefined;
  const fixed = applyEdits(template, [{ from: placeholder.start, to: placeholder.end, text }]);
  return { text: `Nothing is at ${formatPath(path)}.`, isFault: true, fix: { label: "Subtract", template: fixed } };
}

interface TemplateSetting {
  scope?: Scope;
  /** The scope is pieced together, with `null` for what is not known. */
  isAssumed?: boolean;
  names: readonly ScopeName[];
  allowsSecrets: boolean;
}

function offerBraces(template: string): TemplateReading | undefined {
  const inside = placeholdersIn(template);
  const edits = [...template.matchAll(SINGLE_BRACES)]
    .filter(({ index }) => !inside.some(({ start, end }) => start < index && index < end))
    .map(({ 0: single, index }) => ({ from: index, to: index + single.length, text: `{${single}}`, single }));
  const fix = { label: "Use two braces", template: applyEdits(template, edits) };
  return edits[0] && { text: `${edits[0].single} is plain text.`, isFault: true, fix };
}

/** What to say under a template field. Nothing for plain text, or while there is no data to fill it from. */
export function explainTemplate(
  template: string,
  { scope, isAssumed, names, allowsSecrets }: TemplateSetting,
): TemplateReading | undefined {
  const placeholders = placeholdersIn(template);
  const braces = offerBraces(template);
  if (braces || !scope || placeholders.length === 0) return braces;
  const named = placeholders.flatMap(pathsOf).filter(([root]) => root === "secrets");
  // Until the project's secrets are known, any name passes.
  const listed = names.find(({ name }) => name === "secrets");
  const known = listed ? fieldsOf(listed.shape).keys() : named.map(([, name]) => String(name));
  const secrets = allowsSecrets ? Object.fromEntries([...known].map((name) => [name, SECRET_MASK])) : undefined;
  try {
    const firstPaths = placeholders.flatMap((placeholder) => pathsOf(placeholder).slice(0, 1));
    if (isAssumed && firstPaths.some((path) => lookUp(path, scope, { secrets }) == null)) return undefined;
    return { text: shortText(fillValue(template, scope, { secrets }), SHOWN_CHARS) };
  } catch (error) {
    const offers = placeholders
      .filter(({ code }) => code === undefined)
      .map((one) => offerSubtraction(template, one, scope) ?? offerName(template, one, names));
    return offers.find(Boolean) ?? { text: messageOf(error), isFault: true };
  }
}

export const hasExpressions = (template: string): boolean =>
  placeholdersIn(template).some(({ code }) => code !== undefined);

export type Evaluate = (expressions: Expressions, scope: Scope) => Promise<JsonObject>;

/** Whether an expression reads data that the scope only assumes. */
const readsUnknown = (code: string, scope: Scope, names: readonly ScopeName[]): boolean =>
  pathsInExpression(code)
    .filter(([root]) => root !== "secrets" && names.some(({ name }) => name === root))
    .some((path) => lookUp(path.at(-1) === "length" ? path.slice(0, -1) : path, scope) == null);

/** As `explainTemplate`, for one that has expressions. It never rejects. */
export async function explainExpressions(
  template: string,
  setting: TemplateSetting,
  evaluate: Evaluate,
): Promise<TemplateReading | undefined> {
  const { scope, isAssumed, names } = setting;
  const expressions = findExpressions({ template }, [{ name: "template" }]);
  if (!scope || !expressions) return explainTemplate(template, setting);
  const isUnknown = isAssumed && expressions.list.some(({ code }) => readsUnknown(code, scope, names));
  try {
    const filled = { ...setting, scope: withExpressions(scope, await evaluate(expressions, scope)) };
    return isUnknown ? offerBraces(template) : explainTemplate(String(expressions.config.template), filled);
  } catch (error) {
    const { reason, message } = toFailure(error);
    if (isUnknown && reason !== "syntax") return undefined;
    const failed = placeholdersIn(template).find(({ source }) => message.includes(shortSource(source)));
    const offer = failed && reason === "template" && offerName(template, failed, names);
    // The line is under the field, and one expression needs no naming.
    const subject = expressions.list.length === 1 ? /^In template, .*?\}\} failed\. / : /^In template, /;
    return offer || { text: message.replace(subject, ""), isFault: true };
  }
}

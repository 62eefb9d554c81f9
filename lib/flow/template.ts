import { foreignNameHint } from "./foreign-names";
import { formatPath, isJsonObject, valueAt, type Json, type JsonObject, type Path } from "./json";
import { jsonToText } from "./json-text";
import { formatBytes } from "./limits";
import { commonNames, stepDetails, variableName, type Scope } from "./scope";
import { stepError } from "./step-error";
import {
  isUnreadable,
  parseTemplate,
  pathsOf,
  shortSource,
  unreadableMessage,
  type Placeholder,
} from "./template-syntax";

export interface TemplateOptions {
  /** The secrets that the template names. Without this, naming one is refused. */
  secrets?: Record<string, string>;
  /** A bare name is not looked up among the fields of `input`, where a caller could plant it. */
  ownVariablesOnly?: boolean;
}

/** Turns a placeholder's value into text. `before` is the template's own text since the previous placeholder. */
export type Encode = (value: Json, before: string, placeholder: Placeholder) => string;

// Values are shared, so a short template can ask for far more text than any one value holds.
const MAX_FILLED_LENGTH = 2 ** 27;

const outputWithin = (rest: Path): Path | undefined => {
  if (rest[0] === "body") return rest.slice(1);
  return rest[0] === "response" && rest[1] === "data" ? rest.slice(2) : undefined;
};

/** What a path finds, or `undefined`. Headers are held under lower-case names, and may be asked for in any case. */
export function lookUp(path: Path, scope: Scope, options: TemplateOptions = {}): Json | undefined {
  const found = lookUpExactly(path, scope, options);
  if (found !== undefined || !path.includes("headers")) return found;
  const inLowerCase = path.map((key, at) => (path[at - 1] === "headers" ? String(key).toLowerCase() : key));
  return lookUpExactly(inLowerCase, scope, options);
}

function lookUpExactly(path: Path, scope: Scope, options: TemplateOptions): Json | undefined {
  const name = String(path[0]);
  const rest = path.slice(1);
  if (name === "secrets") {
    if (options.secrets) return valueAt(options.secrets, rest);
    throw stepError(
      "template",
      `${formatPath(path)} cannot be used here: secrets are for HTTP steps, HTTP tools and connections.`,
    );
  }
  if (name === "$trigger") return valueAt(scope.event, rest);
  if (name === "$steps") return valueAt(stepDetails(scope), rest);
  const roots = commonNames(scope);
  if (Object.hasOwn(roots, name)) return valueAt(roots[name], rest);

  const named = scope.ancestors.findLast(({ step }) => variableName(step) === name);
  const keyed = scope.ancestors.find(({ step }) => step.key === name);
  const inputField = options.ownVariablesOnly || !isJsonObject(scope.input) ? undefined : valueAt(scope.input, [name]);
  const variable = [named?.record.output, valueAt(scope.state, [name]), inputField, keyed?.record.output].find(
    (value) => value !== undefined,
  );
  const found = valueAt(variable, rest);
  const within = outputWithin(rest);
  return found === undefined && within ? valueAt((keyed ?? named)?.record.output, within) : found;
}

/** `{{input.total-1}}` as the subtraction that was meant, if a number follows the dash or a value comes before it. */
export function asSubtraction(placeholder: Placeholder, scope: Scope): string | undefined {
  const { source, terms } = placeholder;
  const [path = []] = pathsOf(placeholder);
  const at = path.findIndex((key) => String(key).includes("-"));
  if (at < 0 || terms.length > 1 || /["']/.test(source)) return undefined;
  const [name = "", next = ""] = String(path[at]).split("-");
  const isMeant = /^\d+$/.test(next) || lookUp([...path.slice(0, at), name], scope, { secrets: {} }) !== undefined;
  return isMeant ? source.replaceAll("-", " - ") : undefined;
}

function notFoundMessage(placeholder: Placeholder, scope: Scope): string {
  const path = pathsOf(placeholder).map(formatPath).join(" ?? ");
  const subtraction = asSubtraction(placeholder, scope);
  if (subtraction) return `Nothing was found at ${path}. To subtract, put spaces around the dash: ${subtraction}.`;
  const foreign = foreignNameHint(String(pathsOf(placeholder)[0]?.[0]));
  if (foreign) return `Nothing was found at ${path}. ${foreign}`;
  if (/^(Math|Number)\./.test(path)) return `Nothing was found at ${path}. For JavaScript's, write {{(${path})}}.`;
  return `Nothing was found at ${path}. Check the path, or give it a fallback: {{${path} ?? null}}.`;
}

function lengthOfText(path: Path, scope: Scope, options?: TemplateOptions): number | undefined {
  const text = path.at(-1) === "length" && path[0] !== "secrets" && lookUp(path.slice(0, -1), scope, options);
  return typeof text === "string" ? text.length : undefined;
}

function resolvePlaceholder(placeholder: Placeholder, scope: Scope, options?: TemplateOptions): Json {
  const { source, terms, code } = placeholder;
  if (isUnreadable(placeholder)) throw stepError("template", unreadableMessage(placeholder));
  let value = code === undefined ? undefined : scope.expressions?.[source];
  for (const term of terms) value ??= "path" in term ? lookUp(term.path, scope, options) : term.literal;
  if (value !== undefined) return value;
  if (code !== undefined) throw stepError("template", `The expression ${shortSource(source)} has no value here.`);
  for (const path of pathsOf(placeholder)) value ??= lengthOfText(path, scope, options);
  if (value !== undefined) return value;
  throw stepError("template", notFoundMessage(placeholder, scope));
}

/** Fills a template that is text whatever it holds. */
export function fillText(
  template: string,
  scope: Scope,
  options?: TemplateOptions,
  encode: Encode = jsonToText,
): string {
  let filled = "";
  let before = "";
  for (const part of parseTemplate(template)) {
    filled += typeof part === "string" ? part : encode(resolvePlaceholder(part, scope, options), before, part);
    before = typeof part === "string" ? part : "";
    if (filled.length > MAX_FILLED_LENGTH)
      throw stepError("size", `A filled template is longer than ${formatBytes(MAX_FILLED_LENGTH)}.`);
  }
  return filled;
}

/** The placeholder, when the template is that and nothing else. */
export function solePlaceholder(template: string): Placeholder | undefined {
  const [first, ...others] = parseTemplate(template);
  return typeof first === "object" && others.length === 0 ? first : undefined;
}

/** Fills every string in a value. A string that is exactly one placeholder keeps the type of what it finds. */
export function fillValue(value: Json, scope: Scope, options?: TemplateOptions): Json {
  if (Array.isArray(value)) return value.map((item) => fillValue(item, scope, options));
  if (isJsonObject(value)) return fillObject(value, scope, options);
  if (typeof value !== "string") return value;
  const sole = solePlaceholder(value);
  return sole ? resolvePlaceholder(sole, scope, options) : fillText(value, scope, options);
}

export const fillObject = (object: JsonObject, scope: Scope, options?: TemplateOptions): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, fillValue(value, scope, options)]));

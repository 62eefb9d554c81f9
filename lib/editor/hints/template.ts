import { formatPath, isIdentifier } from "@/lib/flow/json";
import type { Scope } from "@/lib/flow/scope";
import { messageOf } from "@/lib/flow/step-error";
import { fillValue, lookUp } from "@/lib/flow/template";
import { pathsOf, placeholdersIn, type Placeholder } from "@/lib/flow/template-syntax";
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

/** The first key that leads nowhere, with the edit that puts the nearest name in its place. */
function findSlip({ terms: [term] }: Placeholder, names: readonly ScopeName[]) {
  if (!term || !("path" in term)) return undefined;
  let shape = names.find(({ name }) => name === term.path[0])?.shape;
  let known: Iterable<string> = names.map(({ name }) => name);
  let at = 0;
  for (; shape?.samples.length && ++at < term.path.length; shape = childOf(shape, term.path[at] as string))
    known = fieldsOf(shape).keys();
  const span = term.spans[at];
  const name = span && nearestName(String(term.path[at]), known);
  if (!name || name === term.path[at]) return undefined;
  const text = isIdentifier(name) ? `${at > 0 ? "." : ""}${name}` : `[${JSON.stringify(name)}]`;
  return { name, missing: formatPath(term.path.slice(0, at + 1)), edit: { from: span.start, to: span.end, text } };
}

interface TemplateSetting {
  scope?: Scope;
  /** The scope is pieced together, with `null` for what is not known. */
  isAssumed?: boolean;
  names: readonly ScopeName[];
  allowsSecrets: boolean;
}

/** What to say under a template field. Nothing for plain text, or while there is no data to fill it from. */
export function explainTemplate(
  template: string,
  { scope, isAssumed, names, allowsSecrets }: TemplateSetting,
): TemplateReading | undefined {
  const [single] = template.match(SINGLE_BRACES) ?? [];
  if (single) {
    const fix = { label: "Use two braces", template: template.replace(SINGLE_BRACES, "{$&}") };
    return { text: `${single} is plain text.`, isFault: true, fix };
  }
  const placeholders = placeholdersIn(template);
  if (!scope || placeholders.length === 0) return undefined;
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
    const slip = placeholders.map((placeholder) => findSlip(placeholder, names)).find(Boolean);
    if (!slip) return { text: messageOf(error), isFault: true };
    const fix = { label: `Use ${slip.name}`, template: applyEdits(template, [slip.edit]) };
    return { text: `Nothing is at ${slip.missing}.`, isFault: true, fix };
  }
}

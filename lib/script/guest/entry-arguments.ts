// What `main` is called with. Nothing here depends on the runtime.
import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import { withReason } from "@/lib/script/errors/thrown";
import { ALL_ARGUMENTS, HANDED_ARGUMENTS, isContextName, type Named, type Parameter } from "@/lib/script/signature";
import { isContextMember } from "./context";

export const refusal = (message: string): Error => withReason("config", new Error(message));

function toDate(name: string, text: string): Date {
  const date = new Date(text);
  if (Number.isNaN(date.getTime())) throw refusal(`The parameter "${name}" of main is a Date, and "${text}" is none.`);
  return date;
}

export function argumentsByName(names: JsonObject, parameters: Parameter[] | undefined): unknown[] {
  if (!parameters)
    throw refusal("The parameters of main cannot be filled. Declare each by its name, as in function main(id, net).");
  const all = isJsonObject(names[ALL_ARGUMENTS]) ? names[ALL_ARGUMENTS] : {};
  const isGiven = ({ name }: Named) => Object.hasOwn(all, name);

  function take({ name, isOptional, isDate }: Named): unknown {
    if (Object.hasOwn(all, name)) return isDate && typeof all[name] === "string" ? toDate(name, all[name]) : all[name];
    if (isOptional) return undefined;
    throw refusal(
      `The parameter "${name}" of main finds nothing. Give it a value under Arguments in the step's settings, or a default.`,
    );
  }

  return parameters.map((parameter) => {
    if ("name" in parameter) return take(parameter);
    const { fields, hasRest, isOptional } = parameter;
    if (isOptional && !hasRest && !fields.some(isGiven)) return undefined;
    const rest = hasRest ? (names[HANDED_ARGUMENTS] as JsonObject) : {};
    return { ...rest, ...Object.fromEntries(fields.map((field) => [field.name, take(field)])) };
  });
}

function isMeantForContext(parameter: Parameter, context: object): boolean {
  const has = (name: string) => Object.hasOwn(context, name);
  if ("name" in parameter) return isContextName(parameter.name) || !parameter.members || parameter.members.some(has);
  const names = parameter.fields.map(({ name }) => name);
  return names.every(has) || names.some((name) => has(name) && !isContextMember(name));
}

/** The `main` style hands over `context` alone. A `main` that expects anything else would give a wrong result. */
export function contextArgument(context: object, [first, ...others]: Parameter[] = []): unknown[] {
  const wantsMore = others.some((one) => !one.isOptional && ("fields" in one || one.members));
  if (first && (wantsMore || !isMeantForContext(first, context)))
    throw refusal(
      'This style calls main with the context alone. To fill its parameters by name, use the style "arguments". To take the context, call the parameter context.',
    );
  return [context];
}

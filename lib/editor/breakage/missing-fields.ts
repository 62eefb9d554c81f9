// One output is only an example, so a field that it lacks may still come on other data.
import { isJsonObject, type Json } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import type { CodeConfig } from "@/lib/steps/code/config";
import { analyse } from "../completion/analyse";
import { isAssignedTo } from "../completion/analysis";
import { isKeywordArgument } from "../hints/script-facts";
import type { Shape } from "../shapes/shape";
import type { Read } from "./reads";

/** An earlier step, and what it gives on the Input ctx. */
export interface Giver {
  step: Step;
  code?: CodeConfig;
  /** An object or a list, by which reads are traced to the step. An empty object stands in for any other value. */
  output: Json;
  isNull?: boolean;
}

const holds = (value: Json, part: Json): boolean =>
  value === part ||
  (typeof value === "object" && value !== null && Object.values(value).some((inner) => holds(inner, part)));

const has = ({ samples }: Shape, key: string) =>
  samples.some((sample) => sample !== null && (key in Object(sample) || (Array.isArray(sample) && /^\d+$/.test(key))));

/** The field names that a step itself spells out as it builds its output. */
function writtenBy({ step, code }: Giver): Set<string> {
  const text = code?.code ?? String(step.config.expression ?? "");
  const quoted = [...text.matchAll(/["']([^"'\n]+)["']\s*:/g)].map(([, key]) => key as string);
  if (!code) return new Set(quoted);
  const script = analyse(text, code.language);
  const named = [...script.all("PropertyDefinition"), ...script.all("VariableName").filter(isKeywordArgument)];
  const assigned = script.accesses().flatMap(({ node, key }) => (isAssignedTo(node) ? key : []));
  return new Set([...quoted, ...named.map((node) => script.textOf(node)), ...assigned]);
}

interface Reader {
  reads: Read[];
  /** Nearest last. */
  givers: Giver[];
  /** There is an Input ctx, and it leads to the reading step. */
  isReached: boolean;
}

/** The step that a read expects a field from and does not get it, if that is more than an optional field being absent. */
export function withholderOf(
  { from, key, isGuarded, field }: Read,
  { reads, givers, isReached }: Reader,
): Step | undefined {
  if (typeof from === "string" || has(from, key)) return undefined;
  const [sample] = from.samples.filter((one) => typeof one === "object" && one !== null);
  const giver = sample === undefined ? undefined : givers.find(({ output }) => holds(output, sample));
  if (!giver || sample === undefined) return undefined;
  // Only some of a list's items are looked at.
  if (isReached && !isGuarded && from.samples.length === 1) return giver.step;

  const written = writtenBy(giver);
  if (written.has(key)) return undefined;
  const keys = from.samples.filter(isJsonObject).flatMap((one) => Object.keys(one));
  const isBuiltThere = keys.length > 0 ? keys.every((one) => written.has(one)) : /\{\s*\}/.test(giver.code?.code ?? "");
  // A script that finds nothing it looks for was written for another step's output.
  const findsNothing =
    isReached &&
    field === "code" &&
    sample === giver.output &&
    !giver.isNull &&
    !reads.some((read) => typeof read.from !== "string" && read.from.samples[0] === sample && has(from, read.key));
  return isBuiltThere || findsNothing ? giver.step : undefined;
}

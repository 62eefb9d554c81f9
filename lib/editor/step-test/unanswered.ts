import { formatPath, type Json } from "@/lib/flow/json";
import { jsonChanges } from "@/lib/flow/json-changes";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import { actionOf, isAnswered } from "@/lib/recording/player";

const MAX_CHANGES = 3;
const MAX_QUOTED = 120;

function quote(value: Json | undefined): string {
  const text = value === undefined ? "absent" : stringifyJson(value);
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED / 2)}…${text.slice(-MAX_QUOTED / 2)}` : text;
}

/** How the call that stopped a preview differs from the one that the last run made in its place. */
export function whatDiffered(asked: readonly Call[] = [], recorded: readonly Call[] = []): string | undefined {
  const stopped = asked.find((call) => !isAnswered(call));
  if (!stopped || recorded.length === 0) return undefined;
  const alike = (calls: readonly Call[]) => calls.filter((call) => !call.refused && actionOf(call) === stopped.method);
  const counterpart = alike(recorded)[alike(asked).indexOf(stopped)];
  if (!counterpart) return "The last run did not make this call.";
  const sentences: string[] = [];
  for (const { path, before, after } of jsonChanges(counterpart.args, stopped.args)) {
    const name = formatPath(path) || "input";
    // The sentence before this one has named the new URL.
    const now = name === "url" ? "" : `is ${quote(after)}, and `;
    const sentence = `Its ${name} ${now}was ${quote(before)} in the last run.`;
    if (sentences.push(sentence) === MAX_CHANGES) break;
  }
  return sentences.join(" ") || undefined;
}

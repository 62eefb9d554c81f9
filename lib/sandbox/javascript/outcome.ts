import type { Failure } from "@/lib/flow/failure";
import { JsonTextError, parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";
import { failure } from "@/lib/flow/step-error";
import { locateThrown } from "@/lib/script/errors/locate";
import { STACK_OVERFLOW } from "@/lib/script/errors/thrown";
import type { Prepared } from "@/lib/script/prepare";
import { requiresIn } from "@/lib/script/require-as-import";
import { describeTooLarge } from "@/lib/script/values/encode";
import type { GuestJob, GuestOutcome } from "../sandbox";
import type { HaltCause } from "./clock";
import type { Ending } from "./session";

type Result = Pick<GuestOutcome, "valueJson" | "error">;
type Limits = GuestJob["limits"];

const HALTS: Record<HaltCause, (limits: Limits) => Failure> = {
  time: ({ timeoutMs }) => failure("timeout", `The script took longer than its limit of ${timeoutMs} ms.`),
  cpu: ({ cpuMs }) => failure("timeout", `The script computed for longer than its limit of ${cpuMs} ms.`),
  memory: ({ memoryMb }) => failure("memory", `The script used more than its limit of ${memoryMb} MB of memory.`),
  stack: () => failure("exception", STACK_OVERFLOW),
  stuck: () =>
    failure("timeout", "The script would never finish: it awaits a promise that nothing is left to resolve or reject."),
  cancelled: () => failure("cancelled", "The run was cancelled."),
};

export const haltFailure = (cause: HaltCause, limits: Limits): Failure => HALTS[cause](limits);

function checkSize(valueJson: string, { outputBytes }: Limits): Result {
  const isTooLarge =
    valueJson.length > outputBytes ||
    (valueJson.length * 3 > outputBytes && new TextEncoder().encode(valueJson).length > outputBytes);
  return isTooLarge ? { error: failure("size", describeTooLarge(outputBytes)) } : { valueJson };
}

export function readPrinted(text: string, limits: Limits): Result {
  try {
    return checkSize(stringifyJson(parseJsonOrText(text, limits.jsonDepth)), limits);
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    return { error: failure("size", `What the script printed cannot be passed on. ${error.problem}.`) };
  }
}

function offerImport(message: string, code: string): string {
  if (!/^ReferenceError: '?require'? is not defined$/.test(message)) return message;
  return `${message}. Use an import: ${requiresIn(code)[0]?.text ?? 'import _ from "lodash"'}`;
}

function resultOf({ end, valueJson }: Ending, script: Prepared, { source, limits }: GuestJob): Result {
  switch (end[0]) {
    case "value":
      return valueJson ? checkSize(valueJson, limits) : {};
    case "printed":
      return readPrinted(end[1], limits);
    case "thrown":
      return {
        error: locateThrown(
          { reason: end[1], message: offerImport(end[2], source.code), frames: end[3] },
          script,
          source.language,
        ),
      };
    case "bad-import": {
      const { line, column } = script.imports[end[1]] ?? {};
      return { error: failure("library", end[2], { line, column }) };
    }
    case "halted":
      return { error: haltFailure(end[1], limits) };
  }
}

/** Puts an ending in terms of the user's own source. */
export function toOutcome(ending: Ending, script: Prepared, job: GuestJob): GuestOutcome {
  const warnings = ending.warnings.map((warning) => {
    if (warning[0] === "warning") return warning[1];
    const [, opening, message, frames] = warning;
    const { line } = locateThrown({ reason: "exception", message, frames }, script, job.source.language);
    return `${opening}${line ? ` on line ${line}` : ""}: ${message}`;
  });
  const result = resultOf(ending, script, job);
  if (result.error && ending.line) result.error.line = ending.line;
  return {
    ...result,
    warnings: [...new Set(warnings)],
    cpuTimeMs: ending.cpuTimeMs,
    readings: ending.readings,
  };
}

import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Parse } from "@/lib/engine/validate-syntax";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import type { RunUser } from "@/lib/flow/run-info";
import { failure } from "@/lib/flow/step-error";
import type { ScriptJob, ScriptResult, Source } from "@/lib/script/job";
import { defaultRuntime } from "@/lib/script/runtimes";
import { ApiError } from "@/lib/sdk";

type Code = Parameters<Parse>[0];

// The expression reaches this script as data, and is compiled but not evaluated.
const JSONATA_PARSER: Source = {
  language: "javascript",
  code: `import jsonata from "runnel:jsonata"
    try { jsonata(expression) }
    catch (error) { return \`JSONata \${error.code}: \${error.message}, at character \${error.position}\` }`,
  value: { returns: true },
};

function jobOf({ language, code, isExpression }: Code): ScriptJob {
  const job = {
    stepKey: "",
    grants: { network: "off", collections: [], tools: [] },
    limits: { timeoutMs: 10_000, memoryMb: 128 },
  } satisfies Partial<ScriptJob>;
  if (language === "jsonata")
    return {
      ...job,
      source: JSONATA_PARSER,
      runtime: "quickjs",
      names: { expression: code },
      features: { internal: true },
    };
  const source = { language, code, value: { expression: isExpression }, parseOnly: true };
  return { ...job, source, runtime: defaultRuntime(language), names: {}, features: {} };
}

function faultOf({ value, error }: ScriptResult, { hasPackages }: Code): Failure | undefined {
  if (!error) return typeof value === "string" ? failure("syntax", value) : undefined;
  if (error.reason === "unavailable" || error.reason === "timeout")
    throw new ApiError(503, "UNAVAILABLE", `The flow's code could not be checked. ${error.message}`);
  return error.reason === "library" && hasPackages ? undefined : error;
}

/** Parses code in the runners that would run this person's tests. The answers are remembered for each project. */
export function createCodeParser(run: (job: ScriptJob, user: RunUser) => Promise<ScriptResult>) {
  const known = new LRUCache<string, { fault?: Failure }>({
    maxSize: 16 * MEGABYTE,
    sizeCalculation: (_, key) => key.length + 200,
  });
  return (user: RunUser): Parse => {
    // One at a time, so that a long flow starts no more runners than a short one.
    const inTurn = pLimit(1);
    return (code) =>
      inTurn(async () => {
        const key = user.projectId + JSON.stringify(code);
        const answer = known.get(key) ?? { fault: faultOf(await run(jobOf(code), user), code) };
        known.set(key, answer);
        return answer.fault;
      });
  };
}

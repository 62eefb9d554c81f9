import type { z } from "zod";
import { allSteps, bodyOf, withBody } from "@/lib/flow/graph";
import { formatPath, isJsonObject, valueAt, type Json, type JsonObject, type Path } from "@/lib/flow/json";
import { DEFAULT_SIZE_LIMITS, type SizeLimits } from "@/lib/flow/limits";
import { flowSchema, FORMAT_VERSION, graphSchema, type Flow, type Graph, type Step } from "@/lib/flow/schema";
import { findKind, STEP_KINDS } from "@/lib/steps";
import { fromForeignStep } from "@/lib/steps/code/foreign";
import { InvalidFlowError, problemAt, type Problem } from "./problem";

const invalid = (step: string | null, path: Path, message: string): Problem =>
  problemAt(step, {
    code: "INVALID_FLOW",
    severity: "fatal",
    message,
    ...(path.length > 0 && { field: formatPath(path) }),
  });

function refuse(step: string | null, path: Path, message: string): never {
  throw new InvalidFlowError([invalid(step, path, message)]);
}

/** Parses a flow or a body. A fault inside a step is reported under that step's key, and not its place in the list. */
function parseGraph<Parsed>(schema: z.ZodType<Parsed>, value: JsonObject, owner: string | null): Parsed {
  const { steps } = value;
  const converted = Array.isArray(steps)
    ? { ...value, steps: steps.map((step) => fromForeignStep(step) ?? step) }
    : value;
  const { data, error } = schema.safeParse(converted);
  if (!error) return data;
  throw new InvalidFlowError(
    error.issues.map(({ path, message }) => {
      const key = path[0] === "steps" ? valueAt(value, [...(path.slice(0, 2) as Path), "key"]) : undefined;
      if (typeof key === "string") return invalid(key, path.slice(2) as Path, message);
      return invalid(owner, [...(owner === null ? [] : ["body"]), ...(path as Path)], message);
    }),
  );
}

function checkConfigs(step: Step, limits: SizeLimits): void {
  const definition = findKind(step.kind);
  if (!definition)
    refuse(
      step.key,
      ["kind"],
      `There is no kind "${step.kind}". The kinds are ${STEP_KINDS.map(({ kind }) => kind).join(", ")}.`,
    );
  const check = (config: JsonObject, at: Path) => {
    const { data, error } = definition.config.safeParse(config);
    if (error)
      throw new InvalidFlowError(
        error.issues.map(({ path, message }) => invalid(step.key, [...at, ...(path as Path)], message)),
      );
    const oversized = definition.oversized?.(data, limits);
    if (oversized) refuse(step.key, at, oversized);
  };
  check(step.config, []);
  step.onError?.fallbacks?.forEach((fallback, index) => {
    if (!("config" in fallback)) return;
    const at = ["onError", "fallbacks", index, "config"];
    if (bodyOf(step) && "body" in fallback.config) refuse(step.key, at, "A fallback cannot replace a loop's body.");
    check({ ...step.config, ...fallback.config }, at);
  });
}

function loadSteps<Loaded extends Graph>(graph: Loaded, limits: SizeLimits): Loaded {
  const keys = new Set(graph.steps.map(({ key }) => key));
  for (const { from, to } of graph.edges) {
    const missing = [from, to].find((key) => !keys.has(key));
    if (missing !== undefined)
      refuse(
        null,
        ["edges"],
        `An edge joins "${from}" to "${to}", but there is no step "${missing}" beside it. Edges do not cross into or out of a loop.`,
      );
  }
  const steps = graph.steps.map((step) => {
    checkConfigs(step, limits);
    const body = bodyOf(step);
    return body ? withBody(step, loadSteps(parseGraph(graphSchema, body as JsonObject, step.key), limits)) : step;
  });
  return { ...graph, steps };
}

function countSteps(graph: Json | undefined): number {
  const steps = valueAt(graph, ["steps"]);
  return Array.isArray(steps)
    ? steps.reduce<number>((count, step) => count + 1 + countSteps(valueAt(step, ["config", "body"])), 0)
    : 0;
}

/**
 * Reads a flow file: checks its form, and turns other products' steps into code steps. Throws `InvalidFlowError`.
 * A flow that loads can be saved and edited. Whether it can run is for `validateFlow` to say.
 */
export function loadFlow(value: unknown, limits = DEFAULT_SIZE_LIMITS): Flow {
  if (!isJsonObject(value) || value.runnel === undefined) {
    refuse(
      null,
      [],
      `This is not a Runnel flow: a flow is a JSON object with "runnel": ${FORMAT_VERSION}, steps and edges.`,
    );
  }
  if (typeof value.runnel === "number" && value.runnel > FORMAT_VERSION) {
    refuse(
      null,
      [],
      `This flow is in format ${value.runnel}, and this version of Runnel reads format ${FORMAT_VERSION}. Upgrade Runnel to open it.`,
    );
  }
  const count = countSteps(value);
  if (count > limits.steps) refuse(null, ["steps"], `The flow has ${count} steps, and the limit is ${limits.steps}.`);

  const flow = loadSteps(parseGraph(flowSchema, value, null), limits);
  const keys = new Set<string>();
  for (const { step } of allSteps(flow)) {
    if (keys.has(step.key)) refuse(step.key, ["key"], "Another step has the same key.");
    keys.add(step.key);
  }
  return flow;
}

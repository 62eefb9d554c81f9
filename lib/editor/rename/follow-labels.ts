// References that only a script's style makes into references: labels in `n8n`, and parameters in `arguments`.
import { findStep, visibleSteps } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import { codeConfig } from "@/lib/steps/code/config";
import { analyse } from "../completion/analyse";
import { mainOf } from "../completion/signature";
import { applyEdits } from "../completion/suggestion";
import { patch } from "../edits/fields";
import { mapSame, mapSteps } from "../graphs";
import { placeOf } from "../hints/hint";
import { findLabels } from "./in-n8n";
import type { Leftover, Renamed } from "./rename";

export function followLabels(before: Flow, renamed: Renamed, from: string, to: string): Renamed {
  const leftovers: Leftover[] = [...renamed.leftovers];
  let { rewritten } = renamed;
  const relabelling = { before, after: renamed.flow, rekey: (key: string) => (key === from ? to : key) };
  const source = findStep(before, from)?.step as Step;

  function follow(step: Step, own: JsonObject): JsonObject {
    const { code, style, language, input } = codeConfig.parse({ ...step.config, ...own });
    const oldKey = step.key === to ? from : step.key;
    const doubt = (at: number, reason: string) => {
      if (visibleSteps(before, oldKey).includes(source))
        leftovers.push({ step: step.key, line: placeOf(code, at).line, reason });
    };
    if (typeof own.code !== "string") return own;
    if (style === "arguments" && from !== to && variableName(source) === from && !Object.hasOwn(input, from)) {
      const parameter = mainOf(analyse(code, language))?.parameters.find(({ name }) => name === from);
      if (parameter)
        doubt(parameter.node.from, `Its parameter ${from} may have taken this step's output. Give it {{${to}}}.`);
    }
    if (style !== "n8n") return own;
    const { splices, doubts } = findLabels(code, oldKey, relabelling);
    for (const { at, reason } of doubts) doubt(at, reason);
    rewritten += splices.length;
    return patch(own, {
      code: applyEdits(
        code,
        splices.map(({ start, end, text }) => ({ from: start, to: end, text })),
      ),
    });
  }

  const flow = mapSteps(renamed.flow, (step) => {
    if (step.kind !== "code") return step;
    const { onError } = step;
    const fallbacks =
      onError?.fallbacks &&
      mapSame(onError.fallbacks, (one) => ("config" in one ? patch(one, { config: follow(step, one.config) }) : one));
    return patch(step, { config: follow(step, step.config), onError: onError && patch(onError, { fallbacks }) });
  });
  return { flow, rewritten, leftovers };
}

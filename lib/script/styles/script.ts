import { isJsonObject, type Json } from "@/lib/flow/json";
import { stepDetails } from "@/lib/flow/scope";
import { JS_LANGUAGES } from "../runtimes";
import { byReturning, defineStyle, SECOND_MS, type StyleContext } from "./define-style";

function data({ scope, extraInput }: StyleContext): Json {
  const { body = {} } = scope.event;
  return Object.keys(extraInput).length === 0 ? body : { ...(isJsonObject(body) && body), ...extraInput };
}

export const script = defineStyle({
  label: "Script",
  description: "Reads $trigger, $data and $steps; returns",
  example: "return $data.net * 1.2",
  languages: JS_LANGUAGES,
  names: {
    $data: { description: "The request's body, with the step's extra input laid over it", value: data },
    $trigger: { description: "The request: method, body, headers, query, params", value: ({ scope }) => scope.event },
    $steps: {
      description: "Earlier steps by key, each with output, stats and logs",
      value: ({ scope }) => stepDetails(scope),
    },
    $user: { description: "Who the run acts as", value: ({ info }) => info.user },
    $flow: {
      description: "The flow's id, name and version",
      value: ({ flow, info }) => ({ id: info.flowId, name: flow.name, version: info.version }),
    },
    $env: { description: "The public variables that the step lists", value: ({ env }) => env },
    $selection: { description: "The records picked for a manual run", value: ({ scope }) => scope.selection },
  },
  gives: () => byReturning,
  time: { defaultMs: 5 * SECOND_MS, capMs: 30 * SECOND_MS, minMs: 100, obeysQuota: true },
  memoryMb: { default: 128, cap: 512 },
  features: { fetch: true, maxSleepMs: 5 * SECOND_MS, listLimit: 100 },
  defaultCollections: ["*"],
});

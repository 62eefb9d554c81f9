import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";

/**
 * Hands out each recorded call once: the first with the very same arguments, or else the first of that method.
 * Calls that were made at the same time so get their own answers, whatever order they come in now.
 */
export function createPlayer(calls: readonly Call[]): (method: string, args: Json) => Call | undefined {
  const exactly = (method: string, args: Json) => `${method} ${stringifyJson(args)}`;
  const used = new Set<Call>();
  const stacks = new Map<string, Call[]>();
  for (const call of calls.toReversed()) {
    for (const name of [exactly(call.method, call.args), call.method])
      if (!stacks.get(name)?.push(call)) stacks.set(name, [call]);
  }
  function take(name: string): Call | undefined {
    const stack = stacks.get(name) ?? [];
    let call = stack.pop();
    while (call && used.has(call)) call = stack.pop();
    if (call) used.add(call);
    return call;
  }
  return (method, args) => take(exactly(method, args)) ?? take(method);
}

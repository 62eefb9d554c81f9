// The steps of one converted node.
import { OUT_PORT } from "@/lib/flow/graph";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { stepKeySchema, type Edge, type Position, type Step } from "@/lib/flow/schema";
import { freeName } from "@/lib/editor/ids";
import { FRAME } from "@/lib/editor/layout/geometry";
import { NEXT_PORT } from "@/lib/script/n8n/routing";
import { goesOnAfterError, lastScriptOf, pauseOf, triesOf, type Converted } from "./convert-node";
import { PASS_ON, type Part, type Script } from "./converter";
import { comment } from "./source";
import type { Node } from "./workflow";

/** From one card to the next in a row. */
export const PITCH = 288;

export interface Piece {
  steps: Step[];
  edges: Edge[];
  /** Where wires arrive, and where they leave. */
  first: Step;
  last: Step;
  ports: readonly string[];
}

function pinnedItems(pinned: Json): Json {
  return [pinned]
    .flat()
    .map((one) =>
      isJsonObject(one) && isJsonObject(one.json) ? { json: one.json } : { json: isJsonObject(one) ? one : {} },
    );
}

export function createStepMaker(timeZone: string) {
  const keys = new Set<string>();
  const isTaken = (key: string) => keys.has(key) || !stepKeySchema.safeParse(key).success;

  function keyFor(name: string): string {
    const words = name.toLowerCase().match(/[\p{ID_Start}][\p{ID_Start}\d]*|(?<=.)\d+/gu) ?? [];
    const wanted =
      words
        .slice(0, 6)
        .join("_")
        .replace(/^[\d_]+/, "")
        .slice(0, 40) || "step";
    const key = freeName(stepKeySchema.safeParse(`${wanted}_2`).success ? wanted : "step", { has: isTaken });
    keys.add(key);
    return key;
  }

  const configOf = ({ code, summary, each, outputs = [OUT_PORT], config }: Script): JsonObject => ({
    style: "n8n",
    code: `${summary ? `${comment(summary.replace(/\s+/g, " ").slice(0, 100))}\n` : ""}${code}`,
    ...(each && { each }),
    outputs,
    ...(timeZone !== "UTC" && { timeZone }),
    ...config,
  });

  function stepOf(part: Part, owner: string, position: Position): Step {
    const name = part.role ? `${owner}: ${part.role}` : owner;
    const own = "script" in part ? { kind: "code", config: configOf(part.script) } : part;
    return { key: keyFor(name), kind: own.kind, name, position, config: own.config };
  }

  const rowOf = (parts: Part[], owner: string, { x, y }: Position) => {
    const steps = parts.map((part, at) => stepOf(part, owner, { x: x + at * PITCH, y }));
    return { steps, edges: steps.slice(1).map(({ key }, at): Edge => ({ from: (steps[at] as Step).key, to: key })) };
  };

  function pieceOf(node: Node, converted: Converted, at: Position, isJoin: boolean): Piece {
    const { forEach, afterLoop, aside } = converted;
    const parts = [...converted.parts];
    const own = lastScriptOf({ parts });
    // Only a step that routes items takes those of several edges as one list.
    if (isJoin && !afterLoop && !("script" in (parts[0] as Part)))
      parts.unshift({ role: "items", script: { code: PASS_ON } });
    if (forEach && own) parts.splice(-1, 1, { role: "result", script: { ...own, outputs: [NEXT_PORT] } });
    let row = rowOf(parts, node.name, forEach ? { x: FRAME.left, y: FRAME.top } : at);
    const working = row.steps.find(({ kind }) => kind !== "code") ?? (row.steps.at(-1) as Step);
    if (node.retryOnFail && working.kind !== "trigger" && !(goesOnAfterError(node) && parts.length === 1))
      working.onError = { retries: triesOf(node) - 1, retryDelayMs: pauseOf(node) };
    if (forEach) {
      // The script after the loop finds each item there again.
      const role = afterLoop ? "items" : "first item";
      const once: Part[] = node.executeOnce || afterLoop ? [{ role, script: { code: PASS_ON } }] : [];
      const loop = { role: afterLoop && "each", kind: "loop", config: { batch: 1, body: row as JsonObject } };
      row = rowOf([...once, loop, ...(afterLoop ? [{ script: afterLoop }] : [])], node.name, at);
      // It stands right of the loop, which is as wide as its body.
      if (afterLoop)
        (row.steps.at(-1) as Step).position = { x: at.x + (once.length + parts.length) * PITCH + 112, y: at.y };
    }
    const [first, last] = [row.steps[0], row.steps.at(-1)] as [Step, Step];
    if (node.executeOnce && first.kind === "code") first.config = { ...first.config, once: true };
    if (node.alwaysOutputData && last.kind === "code") last.config = { ...last.config, alwaysOutput: true };
    if (node.disabled) last.disabled = true;
    if (node.pinned) last.pinned = { output: pinnedItems(node.pinned) };
    if (aside) {
      const step = stepOf(aside, node.name, { x: at.x + parts.length * PITCH, y: at.y + 112 });
      row.steps.push(step);
      row.edges.unshift({ from: last.key, to: step.key, ...(last.kind === "code" && { port: "reply" }) });
    }
    const ports = (forEach ? afterLoop : own)?.outputs?.filter((port) => !aside || port !== "reply") ?? [OUT_PORT];
    return { ...row, first, last, ports };
  }

  return { stepOf, pieceOf };
}
export type StepMaker = ReturnType<typeof createStepMaker>;

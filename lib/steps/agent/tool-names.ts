import { targets, type Target } from "@/lib/actions/targets";

/** In place of an operation, it stands for all of the connection's. */
export const EVERY_OPERATION = "*";

/** An operation's id may hold dots, so the first one counts. A project's tool gives nothing. */
export function operationIn(tool: string): { connection: string; operation: string } | undefined {
  const dot = tool.indexOf(".");
  return dot < 0 ? undefined : { connection: tool.slice(0, dot), operation: tool.slice(dot + 1) };
}

export function targetsOfTool(tool: string): Target[] {
  const named = operationIn(tool);
  return named ? targets("connection", named.connection) : targets("tool", tool);
}

export const isAmong = (listed: readonly string[], tool: string): boolean =>
  listed.includes(tool) ||
  (tool.includes(".") && listed.includes(`${operationIn(tool)?.connection}.${EVERY_OPERATION}`));

/** Gives each tool a name that every provider takes: 64 letters, digits, _ or -, and no two alike. */
export function withModelNames<Tool extends { tool: string }>(tools: readonly Tool[]): Map<string, Tool> {
  const named = new Map<string, Tool>();
  for (const one of tools) {
    const plain = one.tool.replace(/[^\w-]+/g, "_").replace(/^(?=[\d-])/, "_");
    let name = plain.slice(0, 64);
    for (let count = 2; named.has(name); count++) name = `${plain.slice(0, 60)}_${count}`;
    named.set(name, one);
  }
  return named;
}

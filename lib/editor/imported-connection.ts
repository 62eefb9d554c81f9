// A connection that an import asked for may be saved under another name. What was imported follows it.
import { mapSteps } from "@/lib/flow/graph";
import { connectionTask, type ReportEntry } from "@/lib/flow/import-report";
import type { JsonObject } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";

function changesOf({ connection, connections, code, tools }: JsonObject, from: string, to: string): JsonObject {
  const [before, after] = [from, to].map((name) => `connection(${JSON.stringify(name)})`) as [string, string];
  const renameTool = (name: string) => (name.startsWith(`${from}.`) ? to + name.slice(from.length) : name);
  return {
    ...(connection === from && { connection: to }),
    ...(Array.isArray(tools) && { tools: tools.map(String).map(renameTool) }),
    ...(Array.isArray(connections) &&
      connections.includes(from) && {
        connections: connections.map((name) => (name === from ? to : name)),
        code: String(code).split(before).join(after),
      }),
  };
}

export const withConnection = (flow: Flow, from: string, to: string): Flow =>
  mapSteps(flow, (step) => ({ ...step, config: { ...step.config, ...changesOf(step.config, from, to) } }));

export function entryWithConnection<Entry extends ReportEntry>(entry: Entry, from: string, to: string): Entry {
  const { connection, tool, message } = entry;
  if (connection?.name !== from) return entry;
  return {
    ...entry,
    connection: { ...connection, name: to },
    message: message.replace(connectionTask(from), () => connectionTask(to)),
    ...(tool?.flow && { tool: { ...tool, flow: withConnection(tool.flow, from, to) } }),
  };
}

// Serves the project's exposed tools. Each request stands alone, so any process can take it.
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { createMcpHandler, ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import type { Json } from "@/lib/flow/json";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { NO_PARAMETERS } from "@/lib/sdk/tools";
import { withModelNames } from "@/lib/steps/agent/tool-names";
import { hasRole, type Actor } from "../../base/actor";
import { checkOrigin } from "../../base/http/guards";
import type { Exchange } from "../../base/http/read-body";
import { methodNotAllowed, send } from "../../base/http/reply";
import { VERSION } from "../../base/installation";
import { authenticate } from "../../project/auth/authenticate";
import { liveLibrary } from "../../project/resources/library";
import { tryOut } from "../../runs/try-out";
import { API_HEADERS, parseAsJson } from "../../base/http/json-call";
import type { Services } from "../services";

async function exposedTo({ projectId }: Actor, { db }: Services) {
  const all = [...(await db.resources.catalog(projectId)).tool.values()].sort((a, b) => +a.createdAt - +b.createdAt);
  return withModelNames(all.flatMap(({ name, settings }) => (settings.exposed ? { tool: name, settings } : [])));
}

async function outputOf(tool: string, input: Json, actor: Actor, services: Services): Promise<Json> {
  const flow = (await liveLibrary(services.db, actor.projectId).tool(tool))?.content;
  if (!flow) throw new Error(`The flow that the tool "${tool}" runs has been deleted.`);
  const { output, error } = await tryOut(services, actor, flow, input);
  if (error) throw new Error(error.message);
  return output;
}

function serverFor(actor: Actor, services: Services): Server {
  const server = new Server({ name: "runnel", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", async () => ({
    tools: [...(await exposedTo(actor, services))].map(([name, { settings }]) => ({
      name,
      description: settings.description,
      inputSchema: JSON.parse(stringifyJson(settings.parameters ?? NO_PARAMETERS)) as Tool["inputSchema"],
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const found = (await exposedTo(actor, services)).get(params.name);
    if (!found)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name.slice(0, 100)}".`);
    try {
      const output = await outputOf(found.tool, (params.arguments ?? {}) as Json, actor, services);
      return { content: [{ type: "text", text: jsonToText(output) }] };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
    }
  });
  return server;
}

export async function answerMcp(exchange: Exchange, url: string, services: Services): Promise<void> {
  const { incoming, outgoing } = exchange;
  const { method = "" } = incoming;
  checkOrigin(incoming, services.settings);
  if (!/^Bearer /i.test(incoming.headers.authorization ?? ""))
    throw new ApiError(401, "UNAUTHENTICATED", "Send an API token in the header Authorization: Bearer TOKEN.");
  const actor = await authenticate(services, exchange);
  if (!hasRole(actor, "editor"))
    throw new ApiError(403, "FORBIDDEN", `This needs the role editor, and yours is ${actor.role}.`);
  if (method !== "POST") return send(outgoing, methodNotAllowed(method, ["POST"]));

  const sent = services.bodies.of(exchange, actor.projectId);
  const handler = createMcpHandler(() => serverFor(actor, services));
  try {
    const { value: parsedBody } = await sent.parse((bytes) => parseAsJson(bytes, exchange, services.settings.limits));
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const response = await handler.fetch(new Request(url, { method, headers }), { parsedBody });
    outgoing.writeHead(response.status, { ...Object.fromEntries(response.headers), ...API_HEADERS });
    // It fails only when the caller has gone.
    await pipeline(response.body ? Readable.fromWeb(response.body as ReadableStream) : [], outgoing).catch(() => {});
  } finally {
    sent.end();
    await handler.close();
  }
}

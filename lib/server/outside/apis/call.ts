import type { z } from "zod";
import type { apiCall } from "@/lib/actions/api";
import { conform } from "@/lib/apps/conform";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import { argumentFaults, unknownOperationMessage, type Arguments } from "@/lib/openapi/arguments";
import { withEscapes } from "@/lib/openapi/escape";
import type { Operation } from "@/lib/openapi/operation";
import { placeParams } from "@/lib/openapi/request";
import { readBody } from "@/lib/steps/http/response";
import type { ConnectionApi } from "../../project/resources/connection-api";
import type { Performance } from "../performer";
import { ADAPTERS } from "./adapters";
import { encodeBody } from "./body";
import { openSession, type Session } from "./session";

/** A base URL that is only the host of the document's server has left out that server's path. */
const lacksPathOf = (baseUrl: string, server = "") =>
  URL.canParse(server) && new URL(baseUrl).href === `${new URL(server).origin}/`;

/** An operation with a server of its own goes there, and so is refused unless the connection is for that server. */
function addressOf({ baseUrl, server: usual }: ConnectionApi, { server = usual }: Operation, url: string): string {
  if (server === undefined || (server === usual && !lacksPathOf(baseUrl, usual))) return url;
  const [own, others] = [server, usual ?? "/"].map((one) =>
    URL.canParse(one, baseUrl) ? new URL(one, baseUrl) : undefined,
  );
  if (!own) throw stepError("config", `The document sends this operation to ${server}, which is not an address.`);
  const { origin } = own.origin === others?.origin ? new URL(baseUrl) : own;
  return `${origin}${own.pathname.replace(/\/$/, "")}${url}`;
}

async function perform(api: ConnectionApi, operation: Operation, given: Arguments, session: Session): Promise<Json> {
  const { method, body, adapter } = operation;
  const { url, headers } = placeParams(operation, given.params);
  if (adapter) {
    const call = {
      ...session,
      method,
      url,
      path: url.replace(/\?.*/, ""),
      params: given.params,
      body: given.body ?? {},
    };
    return ADAPTERS[adapter as keyof typeof ADAPTERS](call as never) as Promise<Json>;
  }
  const value = given.body ?? (body?.required && body.schema.type === "object" ? {} : undefined);
  const content = body && value !== undefined ? await encodeBody(body, value, session.readFile) : undefined;
  return session.send(method, addressOf(api, operation, url), { headers, content });
}

export async function callOperation(input: z.output<typeof apiCall.input>, performance: Performance): Promise<Json> {
  const api = await performance.world.api(input.connection);
  const operation = api.operation(input.operation);
  if (!operation) throw stepError("config", unknownOperationMessage(input.connection, input.operation, api.summaries));
  if (api.mcp) {
    const { params, body = {}, timeoutMs } = input;
    if (body !== null && !isJsonObject(body))
      throw stepError("config", "An MCP tool takes its arguments as an object, in params.");
    const answer = await api.mcp.call(operation.id, { ...body, ...params }, performance.signal, timeoutMs);
    return input.fullResponse ? { status: 200, headers: {}, body: answer } : answer;
  }
  const faults = argumentFaults(operation, input);
  if (faults.length > 0) throw stepError("config", faults.map(({ message }) => message).join(" "));
  const app = api.appOf(operation.id);
  const escaped = withEscapes(operation, input, input.pieces);
  const given = app ? conform(app, operation, escaped) : escaped;
  const session = openSession(input, app, performance);
  if (!input.fullResponse) return perform(api, operation, given, session);

  const body = await perform(api, operation, given, session).catch((error: unknown) => {
    const refused = session.last();
    return refused && refused.status >= 400
      ? readBody(refused, performance.world.egress.limits)
      : Promise.reject(error);
  });
  const { status = 200, headers = {} } = session.last() ?? {};
  return { status, headers, body };
}

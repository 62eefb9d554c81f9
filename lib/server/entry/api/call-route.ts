import { ApiError } from "@/lib/sdk";
import { PROJECT_HEADER } from "@/lib/sdk/access";
import { hasRole } from "../../base/actor";
import { authenticate } from "../../project/auth/authenticate";
import { sendEvents } from "../../base/http/event-stream";
import { checkOrigin } from "../../base/http/guards";
import { API_HEADERS, checked, parseAsJson } from "../../base/http/json-call";
import type { Exchange } from "../../base/http/read-body";
import { closeOf, send } from "../../base/http/reply";
import { sendJson } from "../../base/http/send-json";
import type { Services } from "../services";
import type { Route } from "./route";

/** What every route goes through. The caller is checked before the body is read. */
export async function callRoute(
  route: Route,
  exchange: Exchange,
  { params, query }: Record<"params" | "query", Record<string, string>>,
  services: Services,
): Promise<void> {
  const { incoming, outgoing } = exchange;
  checkOrigin(incoming, services.settings);
  // A browser saves a large file by following a link, which can carry no header.
  if (route.bytes === "answer" && query.project) incoming.headers[PROJECT_HEADER] = query.project;
  const actor = await authenticate(services, exchange);
  if (!hasRole(actor, route.role))
    throw new ApiError(403, "FORBIDDEN", `This needs the role ${route.role}, and yours is ${actor.role}.`);

  // A form's empty field is no filter.
  const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
  const sent = services.bodies.of(exchange, actor.projectId);
  const readJson = async () =>
    (await sent.parse((bytes) => parseAsJson(bytes, exchange, services.settings.limits))).value;
  try {
    const call = {
      actor,
      params,
      exchange,
      query: route.query && checked(route.query, given, "query"),
      body: route.body && checked(route.body, await readJson(), "request body"),
      keepBodyUntil: sent.keepUntil,
      answered: () => closeOf(outgoing),
    };
    const answer = await route.handle(call, services);
    if ("events" in answer) return await sendEvents(outgoing, answer.events, API_HEADERS);
    if ("reply" in answer)
      return send(outgoing, { ...answer.reply, headers: { ...answer.reply.headers, ...API_HEADERS } });
    const { status = 200, ...body } = answer as { status?: number };
    await sendJson(outgoing, status, body, API_HEADERS);
  } finally {
    sent.end();
  }
}

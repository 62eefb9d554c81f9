import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono, type Context } from "hono";
import { lazy } from "@/lib/flow/lazy";
import { ApiError } from "@/lib/sdk";
import { createHostCheck } from "../../base/http/guards";
import { createChatAnswerer } from "../chat/answer-chat";
import { createFormAnswerer } from "../forms/answer-form";
import { answerLink } from "../links/answer-link";
import type { Pages } from "../pages/pages";
import { errorReply, INERT_HEADERS, jsonReply, methodNotAllowed, send } from "../../base/http/reply";
import { createSandboxFiles } from "../pages/sandbox-files";
import { signInRedirect } from "../pages/sign-in-redirect";
import type { Services } from "../services";
import { answerWebhook } from "../webhooks/answer-webhook";
import { createAccountRoutes } from "./account-routes";
import { callRoute } from "./call-route";
import { openApiDocument } from "./openapi";
import { answerHealth, answerMetrics } from "./monitoring";
import { ROUTES } from "./routes";

type Call = Context<{ Bindings: HttpBindings }>;

function notFound({ req }: Call): never {
  throw new ApiError(404, "NOT_FOUND", `There is nothing at ${req.path}.`);
}

/** The listener for every request. Without `pages` it answers all but the editor. */
export function createRequestListener(services: Services, pages?: Pages) {
  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  const checkHost = createHostCheck(services.settings);

  /** Hono routes, and each handler writes its own answer. */
  const handler = (answer: (call: Call) => void | Promise<void>) => async (call: Call) => {
    try {
      checkHost(call.env.incoming);
      await answer(call);
    } catch (error) {
      send(call.env.outgoing, errorReply(error, INERT_HEADERS));
    }
    return RESPONSE_ALREADY_SENT;
  };

  const apiDocument = lazy(() => jsonReply(200, openApiDocument(ROUTES), INERT_HEADERS));
  const openApi = ({ env }: Call) => send(env.outgoing, apiDocument());

  const health = async ({ env }: Call) => send(env.outgoing, await answerHealth(services));
  const metrics = async ({ env }: Call) => send(env.outgoing, await answerMetrics(services, env.incoming));
  const webhook = async ({ env, req }: Call) =>
    send(env.outgoing, await answerWebhook(env, new URL(req.url), services));
  const link = async ({ env, req }: Call) => send(env.outgoing, await answerLink(env, new URL(req.url), services));
  const answerForm = createFormAnswerer(services);
  const form = async ({ env, req }: Call) => send(env.outgoing, await answerForm(env, new URL(req.url)));
  const answerChat = createChatAnswerer(services);
  const chat = ({ env, req }: Call) => answerChat(env, new URL(req.url));
  const mcp = async ({ env, req }: Call) => (await import("../mcp/answer-mcp")).answerMcp(env, req.url, services);
  const sandboxFiles = createSandboxFiles(services);
  const sandboxFile = async ({ env, req }: Call) =>
    send(env.outgoing, await sandboxFiles(req.param("path") ?? "", env));

  function page(call: Call) {
    if (!pages) return notFound(call);
    const redirect = signInRedirect(call.env.incoming);
    return redirect ? send(call.env.outgoing, redirect) : pages.handle(call.env);
  }

  app.get("/api/health", handler(health));
  app.get("/metrics", handler(metrics));
  if (!services.settings.isServer) app.all("*", handler(notFound));
  app.all("/hooks/*", handler(webhook));
  app.all("/forms/*", handler(form));
  app.all("/chat/*", handler(chat));
  app.all("/mcp", handler(mcp));
  app.all("/links/*", handler(link));
  app.get("/api/v1/openapi.json", handler(openApi));
  for (const route of createAccountRoutes(services)) {
    const answer = ({ env }: Call) => route.answer(env);
    app.on(route.method, `/api/auth${route.path}`, handler(answer));
  }
  for (const route of ROUTES) {
    const answer = ({ env, req }: Call) => callRoute(route, env, { params: req.param(), query: req.query() }, services);
    app.on(route.method, `/api/v1${route.path}`, handler(answer));
  }
  for (const path of new Set(ROUTES.map(({ path }) => path))) {
    const allowed = ROUTES.filter((route) => route.path === path).map(({ method }) => method);
    const refuse = ({ env, req }: Call) => send(env.outgoing, methodNotAllowed(req.method, allowed));
    app.all(`/api/v1${path}`, handler(refuse));
  }
  app.all("/api/*", handler(notFound));
  app.get("/sandbox/:path{.+}", handler(sandboxFile));
  app.all("*", handler(page));

  // Next shares this process, and needs the real Request and Response.
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

import { z } from "zod";
import * as schemas from "@/lib/sdk/account";
import { createAccounts } from "../../project/auth/accounts";
import { checkOrigin } from "../../base/http/guards";
import { inflate, readBytes, type Exchange } from "../../base/http/read-body";
import { jsonReply, send } from "../../base/http/reply";
import type { Services } from "../services";
import { API_HEADERS, checked, parseAsJson } from "../../base/http/json-call";

// Anyone may send these, so they get far less room than other requests.
const MAX_BYTES = 16_384;

async function readJson(exchange: Exchange) {
  const bytes = await inflate(await readBytes(exchange, MAX_BYTES), exchange.incoming, MAX_BYTES);
  return parseAsJson(bytes, exchange, { jsonDepth: 16, jsonValues: 1000 });
}

/** The routes under /api/auth. They belong to no project, and need no role. */
export function createAccountRoutes(services: Services) {
  const accounts = createAccounts(services);

  const route = (method: string, path: string, handle: (exchange: Exchange) => Promise<unknown>) => ({
    method,
    path,
    async answer(exchange: Exchange): Promise<void> {
      checkOrigin(exchange.incoming, services.settings);
      send(exchange.outgoing, jsonReply(200, { data: (await handle(exchange)) ?? null }, API_HEADERS));
    },
  });

  const post = <Body>(path: string, body: z.ZodType<Body>, handle: (exchange: Exchange, body: Body) => unknown) =>
    route("POST", path, async (exchange) => handle(exchange, checked(body, await readJson(exchange), "request body")));

  return [
    route("GET", "/session", accounts.session),
    post("/sign-up", schemas.signUpSchema, accounts.signUp),
    post("/sign-in", schemas.signInSchema, accounts.signIn),
    post("/sign-out", z.unknown(), accounts.signOut),
    post("/password", schemas.changePasswordSchema, accounts.changePassword),
    // Not a GET, which would put the invitation's key in the logs of proxies.
    post("/invitation", schemas.invitationKeySchema, accounts.readInvitation),
    post("/join", schemas.invitationKeySchema, accounts.join),
  ];
}

import { z } from "zod";
import { OAUTH_CALLBACK_PATH } from "@/lib/flow/connection-types";
import { messageOf } from "@/lib/flow/step-error";
import { signInReturnSchema, signInSchema, signInStartSchema } from "@/lib/sdk/sign-ins";
import type { Actor } from "../../base/actor";
import { addressOf } from "../../base/address";
import { requireResource } from "../../project/resources/find-resource";
import type { Services } from "../services";
import { route } from "./route";
import { refuse } from "./sealing";

const ATTEMPT_MS = 15 * 60_000;

/** An attempt travels in its `state`, encrypted, so any process can finish it. Providers limit that to 500 characters. */
type Packed = [connectionId: string, revision: number, startedAtMs: number, verifier: string, redirectUri: string];

/** Only whoever started an attempt can open it. */
const placeOf = ({ projectId, userId }: Actor) => `sign-in attempt ${projectId} ${userId}`;

async function find({ db, vault }: Services, { projectId }: Actor, id: string) {
  const connection = await requireResource(db, projectId, "connection", id);
  const { name, settings } = connection;
  if (!("auth" in settings) || settings.auth.type !== "oauth2-code")
    refuse(`The connection "${name}" has no sign-in: its auth is not oauth2-code.`);
  const client = await vault.oauthClient(projectId, name).catch((error: unknown) => refuse(messageOf(error)));
  return { client, revision: connection.revision };
}

const loadOAuth = () => import("../../outside/credentials/oauth");

export const signInRoutes = [
  route({
    method: "GET",
    path: "/connections/:id/sign-in",
    summary: "Say whether someone has signed in to a connection",
    role: "editor",
    data: signInSchema,
    handle: async ({ actor, params }, services) => ({
      data: await services.vault.signIns.describe((await find(services, actor, params.id)).client),
    }),
  }),
  route({
    method: "POST",
    path: "/connections/:id/sign-in",
    summary: "Start a sign-in, and give the provider's address for it",
    role: "owner",
    body: signInStartSchema,
    data: z.object({ url: z.string() }),
    async handle({ actor, params, body }, services) {
      const { vault, settings } = services;
      const { client, revision } = await find(services, actor, params.id);
      const { authorizationUrl, newVerifier } = await loadOAuth();
      const redirectUri = new URL(body.redirectUri ?? addressOf(settings) + OAUTH_CALLBACK_PATH).href;
      const verifier = newVerifier();
      const packed: Packed = [client.connectionId, revision, Date.now(), verifier, redirectUri];
      const state = Buffer.from(vault.cipher.seal(JSON.stringify(packed), placeOf(actor)), "base64").toString(
        "base64url",
      );
      return { data: { url: await authorizationUrl(vault.egress, client, { redirectUri, state, verifier }) } };
    },
  }),
  route({
    method: "POST",
    path: "/sign-ins",
    summary: "Finish a sign-in with what the provider sent back",
    role: "owner",
    body: signInReturnSchema,
    data: z.object({ id: z.string(), name: z.string() }),
    async handle({ actor, body }, services) {
      const { cipher, egress, signIns } = services.vault;
      const answer = new URLSearchParams(body.query);
      const state = answer.get("state") ?? "";
      const opened =
        cipher.open(state, placeOf(actor)) ??
        refuse("You did not start this sign-in in this project. Press Connect again.");
      const [id, startedOn, startedAtMs, verifier, redirectUri] = JSON.parse(opened) as Packed;
      const { client, revision } = await find(services, actor, id);
      const { connectedAt } = await signIns.describe(client);
      if (Date.now() - startedAtMs > ATTEMPT_MS) refuse("This sign-in took more than 15 minutes. Press Connect again.");
      if (revision !== startedOn) refuse("The connection has changed since this sign-in began. Press Connect again.");
      if (connectedAt && Date.parse(connectedAt) > startedAtMs) refuse("This sign-in has been finished already.");
      const { redeem } = await loadOAuth();
      const tokens = await redeem(egress, client, { redirectUri, state, verifier }, answer).catch((error: unknown) =>
        refuse(`The connection "${client.name}" got no access token. ${messageOf(error)}`),
      );
      await signIns.keep(client, tokens);
      return { data: { id, name: client.name } };
    },
  }),
  route({
    method: "DELETE",
    path: "/connections/:id/sign-in",
    summary: "Forget a connection's tokens",
    role: "owner",
    data: z.null(),
    async handle({ actor, params }, { db }) {
      await db.signIns.delete((await requireResource(db, actor.projectId, "connection", params.id)).id);
      return { data: null };
    },
  }),
];

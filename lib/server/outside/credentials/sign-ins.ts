// The tokens that a person's sign-in gave a connection. They are in the database, which all processes share.
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { stepError } from "@/lib/flow/step-error";
import type { SignIn } from "@/lib/sdk";
import type { Cipher } from "../../base/cipher";
import { outageOf } from "../../base/outage";
import type { Database } from "../../db";
import type { SignInRow } from "../../db/sign-in-store";
import type { Egress } from "../egress";
import { awaitToken, TOKEN_TIMEOUT_MS, TokenRefusal, usableMs } from "./oauth-client";
import type { Bearer, OAuthClient, Tokens } from "./oauth-client";

/** Longer than a refresh can take, so it runs out only when its process has died. */
const HOLD_MS = TOKEN_TIMEOUT_MS + 15_000;
const LOOK_AGAIN_MS = 100;
const SAVE_TRIES = 20;

interface Grant extends Pick<Tokens, "accessToken" | "refreshToken"> {
  /** The token address and the client that it is from. It is never sent to another. */
  from: string;
  scope?: string;
  connectedAtMs: number;
  usableUntilMs?: number;
}

const sourceOf = ({ tokenUrl, clientId }: OAuthClient) => JSON.stringify([tokenUrl, clientId]);
const placeOf = ({ connectionId }: OAuthClient) => `sign-in ${connectionId}`;

const fieldsOf = ({ accessToken, refreshToken, lifeS }: Tokens) => ({
  accessToken,
  ...(refreshToken && { refreshToken }),
  // Some providers write 0 for a token that never ends.
  usableUntilMs: lifeS ? Date.now() + usableMs(lifeS) : undefined,
});

const hasEnded = ({ usableUntilMs = Infinity }: Grant) => Date.now() >= usableUntilMs;

const mustPress = (button: string, fault: string) =>
  stepError("config", `${fault}. An owner must press ${button} on it, under Settings, Connections.`);

export function createSignIns({ signIns: store }: Database, cipher: Cipher, egress: Egress) {
  const renewing = new Map<string, Promise<Grant>>();
  /** Access tokens that an API has refused. */
  const refused = new LRUCache<string, true>({ max: 1000 });
  const seal = (client: OAuthClient, grant: Grant) => cipher.seal(JSON.stringify(grant), placeOf(client));

  async function read(client: OAuthClient): Promise<{ state: SignIn["state"]; row?: SignInRow; grant?: Grant }> {
    const row = await store.find(client.connectionId);
    const opened = row && cipher.open(row.sealed, placeOf(client));
    if (!opened) return { state: row ? "reconnect" : "none" };
    const grant = JSON.parse(opened) as Grant;
    if (grant.from !== sourceOf(client)) return { state: "none" };
    return { state: hasEnded(grant) && !grant.refreshToken ? "reconnect" : row.state, row, grant };
  }

  async function need(client: OAuthClient) {
    const { state, row, grant } = await read(client);
    // With no provider to ask, only the API says that a token is gone, and its 401 may be about one request alone.
    const mayStillWork = grant && !grant.refreshToken && !hasEnded(grant);
    if ((state === "connected" || mayStillWork) && row && grant) return { row, grant };
    throw state === "none"
      ? mustPress("Connect", `Nobody has signed in to the connection "${client.name}"`)
      : mustPress("Reconnect", `The sign-in of the connection "${client.name}" has ended or was revoked`);
  }

  /** Marks a sign-in that has no refresh token by what the API last made of it. */
  async function noteStatus({ name }: OAuthClient, row: SignInRow, status: number): Promise<void> {
    const state = status === 401 ? "reconnect" : status < 300 ? "connected" : row.state;
    if (state !== row.state) await store.settle(row, { state });
    if (status === 401)
      throw mustPress(
        "Reconnect",
        `The API answered with status 401, so the sign-in of the connection "${name}" has ended, was revoked or lacks a scope`,
      );
  }

  /** The provider may have voided the old refresh token, so the new one must outlast a fault of the database. */
  async function save(row: SignInRow, sealed: string, tries = SAVE_TRIES): Promise<boolean> {
    try {
      return await store.settle(row, { state: "connected", sealed });
    } catch (error) {
      if (!outageOf(error) || tries === 1) throw error;
      return sleep(500).then(() => save(row, sealed, tries - 1));
    }
  }

  /** Of all the processes that want `stale` replaced, one asks the provider, and the others wait for what it saves. */
  async function renew(client: OAuthClient, stale: SignInRow): Promise<Grant> {
    const { refresh } = await import("./oauth");
    for (;;) {
      const { row, grant } = await need(client);
      if (row.sealed !== stale.sealed) return grant;
      if (row.heldUntilMs > Date.now() || !(await store.hold(row, Date.now() + HOLD_MS))) {
        await sleep(LOOK_AGAIN_MS);
        continue;
      }
      let renewed: Grant;
      try {
        renewed = { ...grant, ...fieldsOf(await refresh(egress, client, grant.refreshToken ?? "")) };
      } catch (error) {
        const isGone = error instanceof TokenRefusal && error.isGrantGone;
        await store.settle(row, isGone ? { state: "reconnect" } : {});
        if (isGone) continue;
        throw error;
      }
      if (await save(row, seal(client, renewed))) return renewed;
    }
  }

  async function usable(client: OAuthClient): Promise<Bearer> {
    const { row, grant } = await need(client);
    if (!grant.refreshToken) return { token: grant.accessToken, onStatus: (status) => noteStatus(client, row, status) };
    const renewable = ({ accessToken: token }: Grant) => ({ token, expire: () => void refused.set(token, true) });
    if (!hasEnded(grant) && !refused.has(grant.accessToken)) return renewable(grant);
    const going = renewing.get(row.sealed) ?? renew(client, row).finally(() => renewing.delete(row.sealed));
    renewing.set(row.sealed, going);
    const renewed = await going;
    // A provider may give the same token again.
    refused.delete(renewed.accessToken);
    return renewable(renewed);
  }

  return {
    bearerOf: (client: OAuthClient, signal: AbortSignal) => awaitToken(client, () => usable(client), signal),

    async describe(client: OAuthClient): Promise<SignIn> {
      const { state, grant } = await read(client);
      return {
        state,
        connectedAt: grant ? new Date(grant.connectedAtMs).toISOString() : null,
        isRenewable: Boolean(grant && (grant.refreshToken ?? grant.usableUntilMs === undefined)),
        hasOtherScope: grant !== undefined && (grant.scope ?? "") !== (client.scope ?? ""),
      };
    },

    keep(client: OAuthClient, tokens: Tokens): Promise<void> {
      const grant = { ...fieldsOf(tokens), from: sourceOf(client), scope: client.scope, connectedAtMs: Date.now() };
      return store.put(client.connectionId, seal(client, grant));
    },

    /** Resolves when no refresh is under way. To stop sooner could lose a rotated token. */
    settled: async () => void (await Promise.allSettled(renewing.values())),
  };
}

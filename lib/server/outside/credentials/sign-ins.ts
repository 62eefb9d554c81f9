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
    if (state === "connected" && row && grant) return { row, grant };
    const [fault, button] =
      state === "none"
        ? [`Nobody has signed in to the connection "${client.name}"`, "Connect"]
        : [`The sign-in of the connection "${client.name}" has ended or was revoked`, "Reconnect"];
    throw stepError("config", `${fault}. An owner must press ${button} on it, under Settings, Connections.`);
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

  async function usable(client: OAuthClient): Promise<Grant> {
    const { row, grant } = await need(client);
    if (!grant.refreshToken || !(hasEnded(grant) || refused.has(grant.accessToken))) return grant;
    const going = renewing.get(row.sealed) ?? renew(client, row).finally(() => renewing.delete(row.sealed));
    renewing.set(row.sealed, going);
    const renewed = await going;
    // A provider may give the same token again.
    refused.delete(renewed.accessToken);
    return renewed;
  }

  return {
    async bearerOf(client: OAuthClient, signal: AbortSignal): Promise<Bearer> {
      const { accessToken: token, refreshToken } = await awaitToken(client, () => usable(client), signal);
      return { token, expire: refreshToken ? () => void refused.set(token, true) : undefined };
    },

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

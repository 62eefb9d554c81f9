import { CONNECTION_TYPES } from "@/lib/flow/connection-types";
import { toFailure } from "@/lib/flow/step-error";
import type { ConnectionTest } from "@/lib/sdk";
import type { Resource } from "../db/resource";
import { createRunSecrets } from "./credentials/run-secrets";
import type { Vault } from "./credentials/vault";
import { readMcpApi } from "./mcp";

const TIMEOUT_MS = 20_000;

/** An API has no one request that proves a credential. Its base URL shows that it is there, and mostly refuses a wrong one. */
async function testApi(
  vault: Vault,
  { projectId, name, settings }: Resource,
  signal: AbortSignal,
): Promise<ConnectionTest> {
  const { send } = createRunSecrets(vault, projectId, vault.egress, vault.egress.limits);
  const appId = "app" in settings ? settings.app : undefined;
  const ofApp =
    appId && (await (await import("./apis/test-app")).testApp(appId, name, { ...vault.egress, send }, signal));
  if (ofApp) return ofApp;
  const { status } = await send(
    { method: "GET", url: "", headers: [], redirect: "manual", access: "off", connection: name },
    signal,
  );
  const answered = `The API answered its base URL with status ${status}`;
  if (status === 401)
    return {
      ok: false,
      message: `${answered}, so it did not take the credential. Check it, and the type of authentication.`,
    };
  if (status >= 500) return { ok: false, message: `${answered}, so it has a fault of its own. Try again later.` };
  return {
    ok: true,
    message: `${answered}${status < 300 ? "" : ". Only a real request will show that the credential is right"}.`,
  };
}

/** It changes nothing, and sends no message. */
export async function testConnection(vault: Vault, connection: Resource<"connection">): Promise<ConnectionTest> {
  const { projectId, name, settings } = connection;
  const servers = vault.servers.of(projectId);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    if (settings.type === "mcp") {
      const { length } = (await readMcpApi(vault, projectId, name)).summaries;
      return { ok: true, message: `The server answered, and offers ${length} ${length === 1 ? "tool" : "tools"}.` };
    }
    if ("auth" in settings) return await testApi(vault, connection, signal);
    if (settings.type === "smtp") {
      await servers.checkMail(name, signal);
      return {
        ok: true,
        message: `The mail server answered${settings.user ? ", and took the password" : ""}. Nothing was sent.`,
      };
    }
    const [rows] = await servers.sql({ connection: name, queries: [["select version() as version"]] }, signal);
    const version = String(rows?.[0]?.version);
    const product = version.includes("MariaDB") ? "MariaDB" : CONNECTION_TYPES[settings.type].label;
    return { ok: true, message: `Signed in to ${product} ${/[\d.]+/.exec(version)?.[0] ?? ""} as ${settings.user}.` };
  } catch (error) {
    const late = `It did not answer within ${TIMEOUT_MS / 1000} seconds. Check its address, and that its firewall lets this server in.`;
    return {
      ok: false,
      message: signal.aborted ? late : (await vault.keyring(projectId)).mask().text(toFailure(error).message),
    };
  }
}

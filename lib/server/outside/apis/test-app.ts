import { findApp } from "@/lib/apps";
import { valueAt } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { ConnectionTest } from "@/lib/sdk";
import { readBody } from "@/lib/steps/http/response";
import type { Egress } from "../egress";

/** Gives nothing for an app with no request that proves a credential. */
export async function testApp(
  appId: string,
  connection: string,
  { send, limits }: Egress,
  signal: AbortSignal,
): Promise<ConnectionTest | undefined> {
  const { name, check, envelope, headers = {} } = findApp(appId) ?? {};
  if (!check) return undefined;
  const response = await send(
    { method: "GET", url: check, headers: Object.entries(headers), access: "off", connection },
    signal,
  );
  const { status } = response;
  const body = await readBody({ ...response, headers: Object.fromEntries(response.headers) }, limits);
  if (status < 300 && (!envelope || valueAt(body, [envelope.ok]) === true))
    return { ok: true, message: `${name} took the credential.` };
  const said = jsonToText((envelope && valueAt(body, [envelope.error])) ?? body ?? "").slice(0, 300);
  return { ok: false, message: `${name} refused the test${status < 300 ? "" : `, with status ${status}`}: ${said}` };
}

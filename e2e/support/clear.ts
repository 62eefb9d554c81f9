import type { Client } from "@/lib/sdk";
import { OWNER } from "@/lib/server/testing/people";

/** Empties the project. Which tests share a server differs from run to run, so none may see what another made. */
export async function clearProject(api: Client): Promise<void> {
  const force = { force: true };
  // Those of inline flows go with no flow.
  for (const { id } of (await api.runs.list({ status: "waiting" })).data) await api.runs.cancel(id);
  for (const { id } of (await api.flows.list({ limit: 1000 })).data) await api.flows.delete(id, force);
  await api.integrations.update({ daytonaKey: null, models: null });
  for (const kind of [api.tools, api.automate.scripts, api.collections, api.connections, api.secrets])
    for (const { id } of (await kind.list()).data) await kind.delete(id, force);
  for (const { id, email } of await api.users.list()) if (email !== OWNER.email) await api.users.remove(id);
  for (const kind of [api.invitations, api.tokens]) for (const { id } of await kind.list()) await kind.revoke(id);
}

import { createClient, type MemberRole } from "@/lib/sdk";
import { DEFAULT_PROJECT_ID } from "../base/actor";
import { startServer } from "../server";
import { readSettings, type Environment, type Settings } from "../base/settings";
import { addMember, TEST_TOKEN } from "./people";
import { removeFolder, scratchFolder } from "./scratch";

/**
 * A real server in this process, with its database and runners but no editor, on a free port.
 * Its data folder is removed on close, unless the test gave its own in `RUNNEL_DATA_DIR`.
 */
export async function startTestServer(environment: Environment = {}, roles?: Pick<Settings, "isWorker">) {
  const dataDir = environment.RUNNEL_DATA_DIR ?? scratchFolder();
  const settings = readSettings({
    PORT: "0",
    RUNNEL_SHUTDOWN_SECONDS: "0",
    RUNNEL_ADMIN_TOKEN: TEST_TOKEN,
    RUNNEL_LOG_LEVEL: "warn",
    RUNNEL_DATA_DIR: dataDir,
    ...environment,
  });
  const { url, services, close } = await startServer({ ...settings, ...roles });
  const api = createClient({ baseUrl: url, token: settings.adminToken });
  return {
    url,
    dataDir,
    services,
    api,

    /** A new person in a project, with a client that acts as them. */
    join: (role: MemberRole, projectId = DEFAULT_PROJECT_ID) => addMember(url, services, role, projectId),

    /** The owner of a new project, who is in no other. */
    async otherProject() {
      const founder = await addMember(url, services, "viewer", DEFAULT_PROJECT_ID);
      const { id } = await services.db.projects.create("Other", founder.id);
      const owner = await addMember(url, services, "owner", id);
      for (const client of [api, owner.api]) await client.users.remove(founder.id);
      return owner;
    },

    /** Saves and publishes a flow. `hook` is its webhook's whole address, and `call` posts to it. */
    async publish(flow: unknown) {
      const { id } = await api.flows.create(flow);
      const hook = `${url}${(await api.flows.publish(id)).webhookPath}`;
      const call = (body?: BodyInit, headers: HeadersInit = { "content-type": "application/json" }, suffix = "") =>
        fetch(hook + suffix, { method: "POST", body, headers });
      return { id, hook, call };
    },

    async close() {
      await close();
      if (!environment.RUNNEL_DATA_DIR) removeFolder(dataDir);
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

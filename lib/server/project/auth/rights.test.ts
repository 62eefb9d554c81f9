import { expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "@/lib/sdk";
import { startPruning } from "../../runs/retention";
import { sql } from "../../testing/database-file";
import { failing, manual, webhook } from "../../testing/flows";
import { PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const clientOf = ({ token }) => createClient({ baseUrl: server.url, token });
const roleOf = (api) =>
  api.info().then(
    ({ actor }) => actor.role,
    ({ status }) => status,
  );

const whoAmI = (runAs?) => ({
  runnel: 1,
  runAs,
  steps: [
    { key: "start", kind: "trigger", config: { type: "webhook" } },
    { key: "who", kind: "code", config: { style: "script", code: "return $user" } },
  ],
  edges: [{ from: "start", to: "who" }],
});

async function publish(api, runAs?) {
  const { webhookPath } = await api.flows.publish((await api.flows.create(whoAmI(runAs))).id);
  return async () => (await fetch(server.url + webhookPath, { method: "POST" })).json();
}

const PUBLIC = { id: null, email: null, name: null, role: "public", projectId: "default" };

test("a token is stored hashed, follows its maker's rights down and up, and goes with them", async () => {
  const editor = await server.join("editor");
  await expect(editor.api.tokens.create({ name: "More", role: "owner" })).rejects.toMatchObject({ status: 403 });
  const made = await editor.api.tokens.create({ name: "Deploy", role: "editor" });
  expect(JSON.stringify(await server.api.tokens.list())).not.toContain(made.token);
  expect((await sql(server.dataDir, "SELECT * FROM ApiToken")).join()).not.toContain(made.token.slice(7));

  const api = clientOf(made);
  await server.api.users.setRole(editor.id, "viewer");
  expect(await roleOf(api)).toBe("viewer");
  await expect
    .poll(() => editor.api.tokens.list(), PATIENTLY)
    .toMatchObject([{ name: "Deploy", role: "viewer", maker: { id: editor.id }, lastUsedAt: expect.any(String) }]);
  await server.api.users.setRole(editor.id, "owner");
  expect(await roleOf(api)).toBe("editor");
  await server.join("owner");
  await server.api.users.remove(editor.id);
  expect(await roleOf(api)).toBe(401);
});

test("revoking a token revokes those that it made, and it cannot revoke its maker's others", async () => {
  const [first, second] = await Promise.all([1, 2].map(() => server.api.tokens.create({ name: "A", role: "editor" })));
  const child = await clientOf(first).tokens.create({ name: "B", role: "viewer" });
  await expect(clientOf(first).tokens.revoke(second.id)).rejects.toMatchObject({ status: 404 });
  await server.api.tokens.revoke(first.id);
  expect(await Promise.all([first, child, second].map(clientOf).map(roleOf))).toEqual([401, 401, "editor"]);
});

test("a project keeps an owner, even when its two step down at once, and a former owner's links die", async () => {
  const one = await server.otherProject();
  await expect(one.api.users.remove(one.id)).rejects.toMatchObject({ status: 409 });
  const owners = [one, await server.join("owner", one.projectId)];
  for (const { api } of owners) await api.invitations.create({ role: "owner" });
  const results = await Promise.allSettled(owners.map(({ api, id }) => api.users.setRole(id, "editor")));
  expect(results.map(({ reason }) => reason?.status).sort()).toEqual([409, undefined]);
  expect(await owners[results.findIndex(({ reason }) => reason)].api.invitations.list()).toHaveLength(1);
});

test("a triggered run acts as its publisher now is, and as the public once they have left", async () => {
  const { id, email, api } = await server.join("editor");
  const call = await publish(api);
  expect(await call()).toEqual({ id, email, name: "editor", role: "editor", projectId: "default" });
  await server.api.users.setRole(id, "viewer");
  expect(await call()).toMatchObject({ id, role: "viewer" });
  await server.api.users.remove(id);
  expect(await call()).toEqual(PUBLIC);
});

test("a flow that a token published gets no more rights than the token", async () => {
  for (const maker of [server, await server.join("owner")]) {
    const call = await publish(clientOf(await maker.api.tokens.create({ name: "Deploy", role: "editor" })));
    expect((await call()).role).toBe("editor");
  }
});

test("only an owner publishes as a chosen member, and a caller's own run ignores Run As", async () => {
  const [editor, viewer, stranger] = [
    await server.join("editor"),
    await server.join("viewer"),
    await server.otherProject(),
  ];
  await expect(publish(editor.api, { userId: viewer.id })).rejects.toMatchObject({ status: 403 });
  await expect(publish(server.api, { userId: stranger.id })).rejects.toMatchObject({ code: "INVALID_FLOW" });
  expect(await (await publish(server.api, { userId: viewer.id }))()).toMatchObject({ id: viewer.id, role: "viewer" });
  expect(await (await publish(editor.api, "public"))()).toEqual(PUBLIC);
  const { output } = await editor.api.runs.start({ flow: whoAmI({ userId: viewer.id }) });
  expect(output).toMatchObject({ id: editor.id, role: "editor" });
});

test("a failure flow acts as its own Run As, and as the public while it is a draft", async () => {
  const editor = await server.join("editor");
  const { id: flowId } = await editor.api.flows.create(whoAmI());
  const { call } = await server.publish({ ...webhook({}, failing()), onFailure: flowId });
  async function handlerOfCall(count) {
    await call();
    const ended = async () => (await server.api.runs.list({ flowId, status: "succeeded" })).data;
    await expect.poll(ended, PATIENTLY).toHaveLength(count);
    return (await server.api.runs.get((await ended())[0].id)).output;
  }
  expect(await handlerOfCall(1)).toEqual(PUBLIC);
  await editor.api.flows.publish(flowId);
  expect(await handlerOfCall(2)).toMatchObject({ id: editor.id, role: "editor" });
});

test("the script quota caps the scripts of its own project only", async () => {
  const { api, projectId } = await server.otherProject();
  const limitIn = async ({ runs }) => (await runs.start({ flow: whoAmI() })).steps.who.limits.timeoutMs;
  await expect(api.projects.change(projectId, { scriptQuotaMs: 5 })).rejects.toThrow("scriptQuotaMs");
  await api.projects.change(projectId, { scriptQuotaMs: 4000 });
  expect([await limitIn(api), await limitIn(server.api)]).toEqual([4000, 5000]);
  await api.projects.change(projectId, { scriptQuotaMs: null });
  expect(await limitIn(api)).toBe(5000);
});

test("each project's runs are kept for its own retention", async () => {
  const { api, projectId } = await server.otherProject();
  await api.projects.change(projectId, { retentionDays: 2 });
  const [short, long] = await Promise.all([api, server.api].map(({ runs }) => runs.start({ flow: manual() })));
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3 * 86_400_000);
  onTestFinished(() => now.mockRestore());
  const stop = startPruning(server.services.db, server.services.access);
  await expect.poll(() => api.runs.get(short.id).catch(({ status }) => status), PATIENTLY).toBe(404);
  await stop();
  expect((await server.api.runs.get(long.id)).status).toBe("succeeded");
});

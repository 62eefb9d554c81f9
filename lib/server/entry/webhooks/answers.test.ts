import { describe, expect, test } from "vitest";
import { sql } from "../../testing/database-file";
import { failing, get, keep, manual, respond, webhook } from "../../testing/flows";
import { ownGate, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const runsOf = async (flowId) => (await server.api.runs.list({ flowId })).data;

test("a call reaches the most particular path that takes its method", async () => {
  const echo = (path, methods, name) =>
    server.publish(webhook({ path, methods }, respond({ body: [name, "{{event.params}}"] })));
  await echo("shop/:id", ["GET", "PUT"], "any");
  await echo("shop/new", ["GET"], "new");
  await echo(":area/größe", ["GET"], "size");
  const ask = (path, method = "GET") => fetch(`${server.url}/hooks/${path}`, { method });
  expect(await (await ask("shop/new/")).json()).toEqual(["new", {}]);
  expect(await (await ask("shop/new", "PUT")).json()).toEqual(["any", { id: "new" }]);
  expect(await (await ask("shop/a%2Fb%20%C3%A9")).json()).toEqual(["any", { id: "a/b é" }]);
  expect(await (await ask("x/größe")).json()).toEqual(["size", { area: "x" }]);
  const refused = await ask("shop/1", "DELETE");
  expect([refused.status, refused.headers.get("allow")]).toEqual([405, "GET, PUT"]);
  expect((await ask("shop")).status).toBe(404);
});

test("a waiting call gets the output, of a run that is already listed and that ignored its pins", async () => {
  const { id, call } = await server.publish(webhook({}, { ...keep({}), pinned: { output: "pinned" } }));
  const response = await call('{"n":1}', { "content-type": "application/json", origin: "https://shop.example.test" });
  expect(await response.json()).toEqual({ n: 1 });
  expect(await runsOf(id)).toMatchObject([
    { id: response.headers.get("x-runnel-run-id"), source: "webhook", version: 1 },
  ]);
});

test("a failed run gives its id and no more", async () => {
  const { id, call } = await server.publish(webhook({}, failing()));
  const response = await call();
  const [{ id: runId }] = await runsOf(id);
  expect(response.status).toBe(500);
  expect(await response.json()).toEqual({ error: { code: "RUN_FAILED", message: `Run ${runId} failed.`, runId } });
});

test.each([
  ["accepted", { respond: "accepted" }, [], 202],
  ["answered by a step", {}, [respond({ status: 201 })], 201],
])("a call that is %s finds its run stored, and the run goes on", async (_, config, steps, status) => {
  const gate = await ownGate();
  const { id, call } = await server.publish(webhook(config, ...steps, get(gate.url)));
  expect((await call()).status).toBe(status);
  expect(await runsOf(id)).toMatchObject([{ status: "running" }]);
  gate.open();
  await expect.poll(() => runsOf(id), PATIENTLY).toMatchObject([{ status: "succeeded" }]);
});

describe("a respond step", () => {
  const answer = async (...steps) => (await server.publish(webhook({}, ...steps))).call();

  test("sends a file with its own headers, but no cookie and no policy", async () => {
    const headers = {
      "Content-Type": "text/csv",
      "Content-Disposition": 'attachment; filename="größe.csv"',
      "Set-Cookie": "a=1",
      "Content-Length": "1",
      "Content-Security-Policy": "default-src *",
    };
    const response = await answer(respond({ bodyType: "base64", body: "YSxi", headers }));
    expect(await response.text()).toBe("a,b");
    const sent = Object.fromEntries(response.headers);
    expect(sent).toMatchObject({
      "content-type": "text/csv",
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
    });
    expect(sent).not.toHaveProperty("set-cookie");
    expect(sent["content-disposition"]).toContain("filename*=UTF-8''gr%C3%B6%C3%9Fe.csv");
  });

  test.each([
    [{ body: '{"rate": 10.50}' }, "application/json; charset=utf-8", '{"rate":10.50}'],
    [{ body: '<p>{{"<b>&"}}</p>' }, "text/html", "<p>&lt;b&gt;&amp;</p>"],
    [{ body: '{{"<b>"}}' }, "text/html", "<b>"],
    [{ body: "é", bodyType: "text" }, "text/csv; charset=windows-1252", "\xe9"],
  ])("sends %j as %s", async (config, type, sent) => {
    const response = await answer(
      respond({ ...config, headers: type.includes("json") ? {} : { "content-type": type } }),
    );
    const bytes = Buffer.from(await response.arrayBuffer());
    expect([response.headers.get("content-type"), bytes.toString("latin1")]).toEqual([type, sent]);
  });

  test("answers once", async () => {
    const response = await answer(respond({ status: 204 }), respond({ status: 200 }, "again"));
    expect([response.status, await response.text()]).toEqual([204, ""]);
    const run = () => server.api.runs.get(response.headers.get("x-runnel-run-id"));
    await expect
      .poll(run, PATIENTLY)
      .toMatchObject({ steps: { again: { warnings: [expect.stringContaining("already")] } } });
  });

  test("fails on a header that HTTP cannot carry", async () => {
    const { error } = await (await answer(respond({ headers: { "x-a": '{{"bell \\u0007"}}' } }))).json();
    expect((await server.api.runs.get(error.runId)).error).toMatchObject({
      step: "say",
      message: expect.stringContaining("x-a"),
    });
  });
});

test("calls that repeat a dedupe key within a day start one run, even when they come at once", async () => {
  const { id, call } = await server.publish(webhook({ dedupeKey: "{{input.id}}" }));
  const answers = await Promise.all(Array.from({ length: 8 }, async () => (await call('{"id":7}')).json()));
  const runs = await runsOf(id);
  expect(runs).toHaveLength(1);
  expect(answers.filter(({ data }) => data)).toEqual(Array(7).fill({ data: { id: runs[0].id, duplicate: true } }));

  for (const body of ['{"id":8}', '{"id":null}', '{"id":null}']) await call(body);
  expect(await runsOf(id)).toHaveLength(4);
  expect((await (await call("{}")).json()).error.message).toContain("input.id");

  await sql(server.dataDir, "UPDATE SeenCall SET seenAt = '2020-01-01T00:00:00.000+00:00'");
  expect(await (await call('{"id":7}')).json()).toEqual({ id: 7 });
});

describe("the next real call becomes the Input ctx", () => {
  async function capture(id) {
    let response;
    const send = (path) => fetch(`${server.url}${path.replace(":id", "7")}?q=1`, { method: "POST", body: "hello" });
    let again;
    const ctx = await server.api.flows.captureCall(id, {
      onListening: (path) => (response = (again = () => send(path))()),
    });
    return { ctx, response: await response, again };
  }

  test("of a flow that is not published, which does not run", async () => {
    const { id } = await server.api.flows.create(webhook({ path: "draft/:id" }));
    const { ctx, response, again } = await capture(id);
    expect(ctx).toMatchObject({ event: { method: "POST", body: "hello", query: { q: "1" }, params: { id: "7" } } });
    expect([response.status, (await again()).status, await runsOf(id)]).toEqual([202, 404, []]);
  });

  test("of a published flow, which runs as usual", async () => {
    const { ctx, response } = await capture((await server.publish(webhook())).id);
    expect([ctx.event.body, await response.json()]).toEqual(["hello", "hello"]);
  });

  test("but not on another flow's path, nor without a webhook", async () => {
    await server.publish(webhook({ path: "mine" }));
    for (const flow of [webhook({ path: "mine" }), manual()])
      await expect(capture((await server.api.flows.create(flow)).id)).rejects.toMatchObject({ status: 409 });
  });
});

describe("onFailure", () => {
  test("runs the other flow once for a triggered run, and never for a test or for a failure flow's own failure", async () => {
    const { flows, runs } = server.api;
    const handler = await flows.create(manual(failing()));
    await flows.save(handler.id, { flow: { ...handler.flow, onFailure: handler.id }, revision: 1 });
    const { id, call } = await server.publish({ ...webhook({}, failing()), onFailure: handler.id });
    await runs.start({ flowId: id });
    const { runId } = (await (await call()).json()).error;
    await expect.poll(() => runsOf(handler.id), PATIENTLY).toMatchObject([{ source: "failure", status: "failed" }]);
    // This waits for whatever the flow's runs have started.
    await server.services.runs.cancelOfFlow(handler.id);
    const handled = await runsOf(handler.id);
    expect(handled).toHaveLength(1);
    expect((await runs.get(handled[0].id)).ctx.input).toMatchObject({ flowId: id, runId, error: { step: "broken" } });
  });

  test("prefers the published version of that flow", async () => {
    const handler = await server.publish(manual());
    await server.api.flows.save(handler.id, { flow: manual(failing()), revision: 1 });
    await (await server.publish({ ...webhook({}, failing()), onFailure: handler.id })).call();
    await expect.poll(() => runsOf(handler.id), PATIENTLY).toMatchObject([{ version: 1, status: "succeeded" }]);
  });
});

import { describe, expect, test } from "vitest";
import { ApiError, createClient } from "@/lib/sdk";
import { sql } from "../../testing/database-file";
import { get, keep, line, manual, respond, step, webhook } from "../../testing/flows";
import { ownGate, ownServer, sharedServer } from "../../testing/use-server";

const server = sharedServer();

describe("drafts", () => {
  test("a flow comes back as it was saved, big integers included", async () => {
    const flow = manual(keep({ id: 12345678901234567890n, text: "nul \u0000 and half \ud800" }));
    const { id } = await server.api.flows.create(flow);
    expect(await server.api.flows.get(id)).toMatchObject({ flow, revision: 1, stepCount: 2, published: null });
  });

  test.each(["half \ud800", "nul \u0000 byte", "2024-01-01T00:00:00.000Z", '{"$type":"Param"}'])(
    "a flow named %j is saved, found, published and run",
    async (name) => {
      const { flows, runs } = server.api;
      const { id } = await flows.create({ ...manual(), name, description: name });
      await flows.publish(id, { note: name });
      const run = await runs.get((await runs.start({ flowId: id })).id);
      expect(run.flow.name).toBe(name);
      expect(run.flowName).toMatch(name.slice(0, 3));
      expect((await flows.list({ search: name })).data).toMatchObject([{ id }]);
    },
  );

  test("of two saves on one revision, one wins and the other is told", async () => {
    const { id } = await server.api.flows.create(manual());
    const save = (name) => server.api.flows.save(id, { flow: { ...manual(), name }, revision: 1 }).catch((e) => e);
    const results = await Promise.all([save("A"), save("B")]);
    const [refused, saved] = results[0] instanceof ApiError ? results : results.reverse();
    expect(refused).toMatchObject({ status: 409, code: "STALE_REVISION", details: { revision: 2 } });
    expect((await server.api.flows.get(id)).name).toBe(saved.name);
  });

  test("a save can keep the stored Input ctx and answer without the flow", async () => {
    const sample = { input: { n: 1 } };
    const { id } = await server.api.flows.create(line({ sample }));
    const saved = await server.api.flows.save(id, {
      flow: manual(keep({})),
      revision: 1,
      keepSample: true,
      echo: false,
    });
    expect(saved).not.toHaveProperty("flow");
    expect((await server.api.flows.get(id)).flow).toEqual(line({ sample }, keep({})));
  });

  test("an invalid flow is refused by step and field, and validation lists the same", async () => {
    const flow = manual(step("odd", "code", { language: "cobol" }));
    const problem = { step: "odd", field: "language" };
    await expect(server.api.flows.create(flow)).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/odd.*language/),
      details: { problems: [problem] },
    });
    expect(await server.api.flows.validate(flow)).toMatchObject({ errors: [problem] });
  });

  test("the list searches in any case, takes % and _ as text, and pages", async () => {
    const { api } = await ownServer();
    for (const name of ["Größe 100%", "a_b", "axb", "Émile"])
      await api.flows.create({ ...manual(), name, description: "shop" });
    const found = async (search) => (await api.flows.list({ search })).data.map(({ name }) => name);
    expect(await found("éMILE SHOP")).toEqual(["Émile"]);
    expect(await found("%")).toEqual(["Größe 100%"]);
    expect(await found("a_b")).toEqual(["a_b"]);

    const first = await api.flows.list({ limit: 3 });
    await api.flows.delete(first.data[2].id);
    const second = await api.flows.list({ limit: 3, cursor: first.nextCursor });
    expect(second.nextCursor).toBeNull();
    expect([...first.data, ...second.data].map(({ name }) => name).sort()).toEqual([
      "Größe 100%",
      "a_b",
      "axb",
      "Émile",
    ]);
  });

  test("deleting a flow stops its webhook and its runs, and leaves nothing", async () => {
    const [own, gate] = [await ownServer(), await ownGate()];
    const { id, call } = await own.publish(webhook({ respond: "accepted", dedupeKey: "k" }, get(gate.url)));
    await call("{}");
    await own.api.runs.start({ flowId: id, wait: false, ctx: { input: "x".repeat(20_000) } });
    await own.api.flows.delete(id);
    expect((await call("{}")).status).toBe(404);
    for (const table of ["Flow", "Version", "Publication", "Run", "RunPart", "Snapshot", "SeenCall"])
      expect(await sql(own.dataDir, `SELECT * FROM ${table}`), table).toEqual([]);
  });
});

describe("publishing", () => {
  const saying = (body) => webhook({}, respond({ body }));

  test("triggers run the published version, at a path that stays, until it is unpublished", async () => {
    const { flows } = server.api;
    const { id, call, hook } = await server.publish(saying("one"));
    const draft = await flows.save(id, { flow: saying("two"), revision: 1 });
    expect(draft).toMatchObject({ hasUnpublishedChanges: true, published: { version: 1 } });
    expect(hook).toBe(server.url + draft.defaultWebhookPath);
    expect(await (await call()).json()).toBe("one");

    expect(await flows.publish(id, { note: "Second" })).toMatchObject({ version: 2 });
    expect(await (await call()).json()).toBe("two");
    expect((await flows.versions(id)).data).toMatchObject([
      { version: 2, note: "Second", isPublished: true },
      { version: 1, isPublished: false },
    ]);
    expect(await flows.get(id)).toMatchObject({ hasUnpublishedChanges: false, lastRun: { version: 2 } });

    await flows.unpublish(id);
    expect((await call()).status).toBe(404);
    expect(await flows.publish(id)).toMatchObject({ version: 3 });
  });

  test("restoring changes the draft and not what is published", async () => {
    const { flows } = server.api;
    const { id, call } = await server.publish(saying("one"));
    await flows.save(id, { flow: saying("two"), revision: 1 });
    await flows.publish(id);
    await expect(flows.restore(id, 1, { revision: 1 })).rejects.toMatchObject({ status: 409 });
    await expect(flows.restore(id, 9)).rejects.toMatchObject({ status: 404 });
    expect(await flows.restore(id, 1)).toMatchObject({ flow: saying("one"), revision: 3 });
    expect(await (await call()).json()).toBe("two");
  });

  test("the list calls a flow edited only when it would run differently", async () => {
    const { flows } = server.api;
    const flow = saying("one");
    const { id } = await server.publish(flow);
    const listed = async () => (await flows.list()).data.find((one) => one.id === id);
    const steps = flow.steps.map((step) => ({ ...step, position: { x: 7, y: 7 } }));
    await flows.save(id, { flow: { ...flow, steps }, revision: 1 });
    expect(await listed()).toMatchObject({ isEdited: false, hasUnpublishedChanges: true });
    await flows.save(id, { flow: saying("two"), revision: 2 });
    expect((await listed()).isEdited).toBe(true);
  });

  test("another Input ctx is not a change to publish", async () => {
    const { id } = await server.publish(webhook());
    const saved = await server.api.flows.save(id, { flow: webhook({ sample: { input: 1 } }), revision: 1 });
    expect(saved.hasUnpublishedChanges).toBe(false);
  });

  test.each([
    ["a schedule that cannot be read", line({ type: "schedule", cron: "soon" }), "cron"],
    ["a secret that does not exist", webhook({ auth: { type: "bearer", secret: "KEY" } }), "auth"],
    ["a failure flow that does not exist", { ...manual(), onFailure: "gone" }, "onFailure"],
  ])("a flow with %s is saved but not published", async (_, flow, field) => {
    const { id } = await server.api.flows.create(flow);
    await expect(server.api.flows.publish(id)).rejects.toMatchObject({
      status: 400,
      details: { problems: [{ field }] },
    });
    expect((await server.api.flows.versions(id)).data).toEqual([]);
  });

  test("of two flows that want one path, only one gets it", async () => {
    const publish = (path, methods?) =>
      server.publish(webhook({ path, methods })).then(
        () => "published",
        (e) => e.code,
      );
    const results = await Promise.all([publish("clash/:id"), publish("/hooks/clash/:other/")]);
    expect(results.sort()).toEqual(["PATH_TAKEN", "published"]);
    expect(await publish("clash/:id", ["GET"])).toBe("published");
  });
});

test("the client tells a dead server from a refusal, and an abort from both", async () => {
  const own = await ownServer();
  await expect(own.api.flows.get("none")).rejects.toMatchObject({ status: 404, code: "NOT_FOUND" });
  await expect(own.api.flows.list({}, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  await own.close();
  await expect(createClient({ baseUrl: own.url }).info()).rejects.toMatchObject({ status: 0, code: "UNREACHABLE" });
});

test("flows are tagged without a save, and filtered by tag, trigger and status, a page at a time", async () => {
  const { api, url } = await ownServer();
  const { flows } = api;
  const make = async (name, flow, tags) => flows.setTags((await flows.create({ ...flow, name })).id, tags);
  const broken = webhook({}, keep({ value: "{{input.missing}}" }));
  const bills = await make("bills", broken, ["Billing", " billing", "a_b", "ÉTÉ"]);
  const orders = await make("Orders", manual(), ["billing", "a-b"]);
  const audit = await make("Audit", broken, ["bill"]);
  expect(bills).toMatchObject({ tags: ["a_b", "billing", "été"], revision: 1 });
  await flows.publish(orders.id);
  for (const { id } of [bills, audit]) {
    const { webhookPath } = await flows.publish(id);
    await fetch(url + webhookPath, { method: "POST" });
  }
  await flows.unpublish(audit.id);
  await flows.save(bills.id, { flow: { ...broken, name: "bills" }, revision: 1 });

  async function names(query) {
    const { data, nextCursor: cursor } = await flows.list({ sort: "name", limit: 1, ...query });
    return [...data.map(({ name }) => name), ...(cursor ? await names({ ...query, cursor }) : [])];
  }
  expect(await names({})).toEqual(["Audit", "bills", "Orders"]);
  expect(await names({ tags: "BILLING" })).toEqual(["bills", "Orders"]);
  expect(await names({ tags: "bill" })).toEqual(["Audit"]);
  expect(await names({ tags: "billing,a_b" })).toEqual(["bills"]);
  expect(await names({ search: "été" })).toEqual(["bills"]);
  expect(await names({ trigger: "manual", status: "published" })).toEqual(["Orders"]);
  expect(await names({ status: "draft" })).toEqual(["Audit"]);
  expect(await names({ status: "failing", sort: undefined })).toEqual(["bills", "Audit"]);
  expect(await flows.tags()).toContainEqual({ name: "billing", count: 2 });
  await expect(flows.setTags(bills.id, ["two words"])).rejects.toThrow("A tag is one word");
});

import { expect, test } from "vitest";
import { onEachDatabase } from "../../testing/each-database";
import { get, keep, script, webhook } from "../../testing/flows";
import { ownGate, PATIENTLY } from "../../testing/use-server";

const runIdOf = async (answer) => (await answer).headers.get("x-runnel-run-id");
onEachDatabase((server) => {
  const finder =
    (flowId, api = server.api) =>
    async (search, query?) =>
      (await api.runs.list({ flowId, search, ...query })).data.map(({ id }) => id);

  test("runs are found by whole words of their input's values or of their error", async () => {
    const { id, call } = await server.publish(webhook({}, keep({ total: "{{input.total}}" })));
    const send = (body, suffix?) => runIdOf(call(JSON.stringify(body), undefined, suffix));
    const lines = Array.from({ length: 30_000 }, (_, at) => ({ sku: `sku-${at}`, note: "some words" }));
    const [ada, failed, large] = [
      await send(
        { order: "A-1", who: { first: "José", mail: "ada@mill.example" }, city: "東京都", total: 2 },
        "?shop=north",
      ),
      await send({ order: "A-2", quantity: 1, note: "a\u0000b" }),
      await send({ order: "B-7", lines, total: 1 }),
    ];
    const find = finder(id);
    for (const text of ["a-1", " JOSE ", "ada@mill.example", "mill jose", "東京", "north"])
      expect(await find(text), text).toEqual([ada]);
    for (const text of ["A-2", "keep total"]) expect(await find(text), text).toEqual([failed]);
    expect(await find("B-7")).toEqual([large]);
    for (const text of ["quantity", "jos", '"mill jose"', '" NEAR *', "%", "'; --"])
      expect(await find(text), text).toEqual([]);
    expect(await find("a", { status: "succeeded" })).toEqual([ada]);
    expect(await find("a", { until: "2020-01-01" })).toEqual([]);
    expect((await server.api.runs.list({ flowId: id })).data[1].inputLine).toBe("order: A-2, quantity: 1, note: a b");
  });

  test("pages of matches are in order and whole, also among runs of one millisecond", async () => {
    const { id, call } = await server.publish(webhook({}));
    const all = await Promise.all(Array.from({ length: 30 }, () => runIdOf(call('"same"'))));
    const found = [];
    for (let cursor; cursor !== null;) {
      const page = await server.api.runs.list({ flowId: id, search: "same", limit: 4, cursor });
      found.push(...page.data.map((run) => run.id));
      cursor = page.nextCursor;
    }
    expect(found).toEqual(all.sort().reverse());
  });

  test("a run is found while it goes, and by its error once it has ended", async () => {
    const gate = await ownGate();
    const { id, call } = await server.publish(
      webhook({ respond: "accepted" }, get(gate.url), keep({ a: "{{input.absent}}" })),
    );
    const runId = await runIdOf(call('{"order":"C-3"}'));
    expect([await finder(id)("C-3"), await finder(id)("absent")]).toEqual([[runId], []]);
    gate.open();
    await expect.poll(() => finder(id)("C-3 absent", { status: "failed" }), PATIENTLY).toEqual([runId]);
  });

  test("nothing is found by a credential, or in a run that is withheld", async () => {
    const [secret, later, token] = ["sk9Zq81LmXw47Tt20Yb", "pk3Hd75NcVe16Rr94Ua", "tok8Qw52ZxCv73Bn19Mk"];
    await server.api.secrets.create({ name: "KEY", value: secret, hosts: [] });
    await server.api.collections.create({ name: "pay", rules: { viewer: { read: "none" } } });
    const { id, call } = await server.publish(webhook({}, script('return collections.list("pay")')));
    const runId = await runIdOf(call(JSON.stringify({ order: "D-4", secret, later }), undefined, `?token=${token}`));
    expect(await finder(id)(later)).toEqual([runId]);
    await server.api.secrets.create({ name: "LATER", value: later, hosts: [] });
    for (const text of [secret, secret.toLowerCase(), later, token]) expect(await finder(id)(text)).toEqual([]);
    expect((await server.api.runs.list({ flowId: id })).data[0].inputLine).not.toMatch(/sk9|pk3|tok8/);

    const { api } = await server.join("viewer");
    expect(await api.runs.list({ search: "D-4" })).toEqual({ data: [], nextCursor: null });
    expect((await api.runs.list({ flowId: id })).data[0].inputLine).toBeUndefined();
    expect(await finder(id, (await server.otherProject()).api)("D-4")).toEqual([]);
  });
});

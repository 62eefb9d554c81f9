import { afterAll, expect, test } from "vitest";
import { code, manual, script, step, webhook } from "../../testing/flows";
import { startUpstream } from "../../testing/upstream";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();
const upstream = await startUpstream(({ path }) => (path === "/missing" ? { status: 404 } : { json: { path } }));
afterAll(upstream.close);

const run = (...steps) => server.api.runs.start({ flow: manual(...steps) });
const save = (source, settings = {}) =>
  server.api.automate.scripts.create({ name: "Script", code: source, ...settings });
const tested = async (source, settings?, input?) =>
  (await server.api.automate.testScript((await save(source, settings)).id, input)).data;

test("a saved script runs under its own CPU, memory and host limits", async () => {
  expect(await tested("await sleep(300); return $data", { max_cpu_ms: 200 }, [1])).toMatchObject({
    output: [1],
    error: null,
  });
  expect(await tested("log('before'); for (;;);", { max_cpu_ms: 50 })).toMatchObject({
    logs: ["before"],
    error: { code: "TIMEOUT", message: expect.stringContaining("50") },
  });
  const hungry = "return new Uint8Array(40 * 2 ** 20).length";
  expect((await tested(hungry, { max_memory_mb: 16 })).error.reason).toBe("memory");
  expect((await tested(hungry)).error).toBe(null);
  const fetching = `return (await fetch("${upstream.url}")).status`;
  expect(await tested(fetching, { allowed_hosts: [upstream.host] })).toMatchObject({
    output: 200,
    stats: { fetchCount: 1 },
  });
  expect((await tested(fetching, { allowed_hosts: ["127.0.0.1:1"] })).output).toBe(403);
  const { id } = await save(fetching);
  expect((await run(code(undefined, { scriptId: id, networkAccess: "on" }))).output).toBe(403);
});

test("a script or a tool that could not work is refused", async () => {
  const { automate, tools } = server.api;
  await expect(automate.scripts.create({ name: "No code" })).rejects.toThrow("code:");
  await expect(save("result = 1", { language: "python" })).rejects.toThrow('"script" cannot run Python');
  const { id, revision } = await save("return 1");
  expect(await automate.scripts.update(id, { name: "New", revision })).toMatchObject({ name: "New", code: "return 1" });
  await expect(automate.scripts.update(id, { code: "2", revision })).rejects.toMatchObject({ code: "STALE_REVISION" });

  await tools.create({ name: "a-b", type: "script", scriptId: id });
  await expect(tools.create({ name: "a b", type: "script", scriptId: id })).rejects.toThrow("as a_b");
  await expect(tools.create({ name: "fetch", type: "script", scriptId: id })).rejects.toThrow(
    "already means something",
  );
  await expect(tools.create({ name: "t", type: "flow", flowId: "none" })).rejects.toMatchObject({ status: 404 });
  await expect(tools.create({ name: "t", type: "http", config: {} })).rejects.toThrow("Give the URL");
  await expect(tools.update("a-b", { type: "http" })).rejects.toThrow("needs config");
  expect(await tools.update("a-b", { type: "http", config: { url: upstream.url } })).not.toHaveProperty("scriptId");
});

test.each(["quickjs", "v8"])("an HTTP tool on %s sends its argument and a secret", async (runtime) => {
  await server.api.secrets.create({ name: runtime, value: "tool-value-1", hosts: [upstream.host] });
  const config = { url: `${upstream.url}/{{input.page}}`, headers: { "x-key": `{{secrets.${runtime}}}` } };
  await server.api.tools.create({ name: runtime, type: "http", config });
  const source = `result = [await ${runtime}({ page: "a b" }), await ${runtime}({ page: "missing" }).catch(String)]`;
  const { output, steps } = await run(code(source, { runtime, tools: [runtime] }));
  expect(output).toEqual([{ path: "/a%20b" }, expect.stringMatching(/The tool ".*" failed: .*404/)]);
  expect(steps.code.stats.fetchCount).toBe(2);
  const [first, second] = upstream.requests.slice(-2).map(({ headers }) => headers);
  expect(first["x-key"]).toBe("tool-value-1");
  expect(first["idempotency-key"]).not.toBe(second["idempotency-key"]);
  expect((await server.api.tools.test(runtime, { page: 1 })).output).toEqual({ path: "/1" });
});

test("a flow tool acts as its caller, ignores pins, and stops at a depth of 8", async () => {
  const source = "result = input.n === 0 ? [last_output] : [input.n, ...(await down({ n: input.n - 1 }))]";
  const who = { ...script("return $user.role"), key: "who", pinned: { output: "pinned" } };
  const { id: flowId } = await server.api.flows.create(manual(who, code(source, { tools: ["down"] })));
  await server.api.tools.create({ name: "down", type: "flow", flowId });
  await server.api.flows.publish(flowId);
  expect((await server.api.flows.get(flowId)).waiting).toEqual([]);

  const caller = code("result = await down(input).catch(String)", { tools: ["down"] });
  const { call } = await server.publish({ ...webhook({}, caller), runAs: "public" });
  expect(await (await call('{"n": 7}')).json()).toEqual([7, 6, 5, 4, 3, 2, 1, "public"]);
  expect(await (await call('{"n": 8}')).json()).toContain("stop at a depth of 8");
  expect((await server.api.tools.test("down", { n: 0 })).output).toEqual(["owner"]);
  await expect(server.api.flows.delete(flowId)).rejects.toThrow('used by the tool "down"');
});

test("publishing freezes scripts and tools, and says when newer ones are waiting", async () => {
  const { automate, tools, flows } = server.api;
  const [direct, inner, spare] = [
    await save("return 'a1'"),
    await save("return 'b1'", { name: "Inner" }),
    await save("return 'c1'"),
  ];
  const tool = await tools.create({ name: "inner", type: "script", scriptId: inner.id });
  const steps = [
    code(undefined, { scriptId: direct.id }, "first"),
    code("result = last_output + await inner()", { tools: ["inner"] }),
  ];
  const { id, call } = await server.publish({ ...webhook({}, ...steps), name: "Frozen" });
  const answer = async () => (await call("{}")).json();

  await automate.scripts.update(direct.id, { name: "Renamed", description: "Changes nothing that runs" });
  expect(await flows.get(id)).toMatchObject({ waiting: [], hasUnpublishedChanges: false });
  await automate.scripts.update(inner.id, { code: "return 'b2'" });
  expect(await flows.get(id)).toMatchObject({
    waiting: [{ kind: "script", id: inner.id, name: "Inner" }],
    hasUnpublishedChanges: true,
  });
  expect([await answer(), (await server.api.runs.start({ flowId: id })).output]).toEqual(["a1b1", "a1b2"]);
  await flows.publish(id);
  await tools.update(tool.id, { scriptId: spare.id });
  expect((await flows.get(id)).waiting).toEqual([{ kind: "tool", id: tool.id, name: "inner" }]);

  await expect(automate.scripts.delete(inner.id)).rejects.toMatchObject({
    code: "IN_USE",
    message: 'The saved script "Inner" is used by the flow "Frozen".',
    details: { usedBy: [{ kind: "flow", id, name: "Frozen" }] },
  });
  await expect(automate.scripts.delete(spare.id)).rejects.toThrow('the flow "Frozen" and the tool "inner"');
  await automate.scripts.delete(inner.id, { force: true });
  await tools.delete("inner", { force: true });
  expect(await answer()).toBe("a1b2");
});

test("validation names what is missing, and deleting names who uses it", async () => {
  const { flows, secrets, connections, collections, tools } = server.api;
  const flow = {
    ...manual(
      step("call", "http", { connection: "shop", headers: { a: "{{secrets.SHOP}}" } }),
      code("", { tools: ["mail"], collections: ["orders"] }),
      code(undefined, { scriptId: "gone" }, "saved"),
      step("any", "code", { style: "script", code: "collections.list('notes')" }),
    ),
    name: "Needy",
  };
  expect((await flows.validate(flow)).errors.map(({ code, step }) => `${step} ${code}`)).toEqual([
    "call UNKNOWN_CONNECTION",
    "call UNKNOWN_SECRET",
    "code UNKNOWN_COLLECTION",
    "code UNKNOWN_TOOL",
    "saved UNKNOWN_SCRIPT",
  ]);
  const { id } = await flows.create(flow);
  await connections.create({ name: "shop", baseUrl: upstream.url });
  await secrets.create({ name: "SHOP", value: "shop-value" });
  for (const name of ["orders", "notes"]) await collections.create({ name });
  await tools.create({ name: "mail", type: "http", config: { url: upstream.url, headers: { a: "{{secrets.MAIL}}" } } });
  await expect(flows.publish(id)).rejects.toThrow('no secret "MAIL". The tool "mail" needs it.');

  const used = [
    [connections, "shop"],
    [secrets, "SHOP"],
    [collections, "orders"],
    [collections, "notes"],
    [tools, "mail"],
  ];
  for (const [calls, name] of used) await expect(calls.delete(name)).rejects.toThrow('used by the flow "Needy"');
  await flows.delete(id);
  for (const [calls, name] of used) await calls.delete(name);
  await expect(tools.get("mail")).rejects.toMatchObject({ status: 404 });
});

test("a saved script brings its collections and tools to its test, to a tool and to a step, and Publish freezes them", async () => {
  const { api } = server;
  const { scripts } = api.automate;
  await api.collections.create({ name: "tally" });
  const rate = await scripts.create({ name: "Rate", code: "return 2" });
  await api.tools.create({ name: "own_rate", type: "script", scriptId: rate.id });
  const source = 'result = (await collections.create("tally", { n: await own_rate() })).n';
  const { id } = await scripts.create({ name: "Tally", style: "transform", code: source });
  expect((await api.automate.testScript(id, {})).data.error).not.toBe(null);
  await scripts.update(id, { collections: ["tally"], tools: ["own_rate"] });
  for (const users of [await api.collections.usedBy("tally"), await api.tools.usedBy("own_rate")])
    expect(users).toEqual([{ kind: "script", id, name: "Tally" }]);
  expect((await api.automate.testScript(id, {})).data).toMatchObject({ output: 2, error: null });

  await api.tools.create({ name: "add_tally", type: "script", scriptId: id });
  const steps = [
    code(undefined, { scriptId: id }),
    code("result = [last_output, await add_tally()]", { tools: ["add_tally"] }, "both"),
  ];
  const { call } = await server.publish(webhook({}, ...steps));
  await scripts.update(rate.id, { code: "return 3" });
  expect(await (await call("{}")).json()).toEqual([2, 2]);
  await expect(api.tools.delete("own_rate")).rejects.toThrow('the tool "add_tally"');
});

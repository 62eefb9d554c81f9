import { describe, expect, test } from "vitest";
import { code, failing, keep, loop, manual, respond, step, webhook } from "../../testing/flows";
import { ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const errorsOf = async (...steps) => (await server.api.flows.validate(manual(...steps))).errors;
const python = (source) => code(source, { language: "python" });
const post = (config) => step("call", "http", { method: "POST", url: "https://api.example.test", ...config });
const newScript = (source) => server.api.automate.scripts.create({ name: "Gross", code: source });
const runIdOf = (response) => response.headers.get("x-runnel-run-id");
const hookWith = (...steps) => webhook({}, ...steps);

async function edit(id, change) {
  const { flow, revision } = await server.api.flows.get(id);
  return server.api.flows.save(id, { flow: change(flow), revision });
}

describe("what can never work", () => {
  const fallingBack = (one, config) => ({ ...one, onError: { action: "fallbacks", fallbacks: [{ config }] } });

  test.each([
    ["JavaScript", code("const a = 1\nresult = { a: 1 b: 2 }"), "code", "Line 2: SyntaxError"],
    ["TypeScript", code("const a: = 1", { language: "typescript" }), "code", "Line 1: SyntaxError"],
    ["a container's script", code("result = (", { runtime: "container" }), "code", "SyntaxError"],
    ["an import", code('import pad from "left-pad"'), "code", "left-pad"],
    ["Python", python("a = 1\nif a:\nresult = 1"), "code", "Line 3: IndentationError"],
    ["Python that only compiling refuses", python("return 1"), "code", "'return' outside function"],
    ["a condition", step("if", "condition", { expression: "input.a; input.b" }), "expression", "one expression"],
    ["a loop's condition", step("more", "loop", { while: "state.page >" }), "while", "SyntaxError"],
    ["a step in a loop", loop("each", "{{input}}", code("}")), "code", "SyntaxError"],
    ["a loop over text", loop("each", "input.orders", keep({})), "items", "needs an array"],
    ["JSONata", step("map", "expression", { expression: "$sum((" }), "expression", "JSONata S0"],
    ["a JSON body", post({ body: '{"a": {{input.a}},\n "b": }' }), "body", "line 2"],
    ["an answer's body", respond({ body: "{a: 1}" }), "body", "JSON"],
    ["an answer's file", respond({ bodyType: "base64", body: "a,b" }), "body", "base64"],
    ["a header's name", post({ headers: { "X Key": "1" } }), "headers", "X Key"],
    ["an answer's header", respond({ headers: { "a:": "1" } }), "headers", "a:"],
    ["an address", post({ url: "https://api example.test/{{input.a}}" }), "url", "not a valid address"],
    ["a fallback's code", fallingBack(code("result = 1"), { code: "result = (" }), "onError", "Fallback 1, code"],
    ["a fallback's header", fallingBack(post({}), { headers: { "a b": "" } }), "onError", "Fallback 1, headers"],
  ])("%s blocks Publish", async (_name, broken, field, words) => {
    const { id } = await server.api.flows.create(manual(broken));
    await expect(server.api.flows.publish(id, { skipTests: true })).rejects.toMatchObject({
      status: 400,
      details: { problems: [{ field, message: expect.stringContaining(words) }] },
    });
  });

  test("code is parsed and never run, and what can work passes", async () => {
    const steps = [
      code("while (true) await 1\nreturn 1"),
      python("import asyncio\nawait asyncio.sleep(1000)\nraise SystemExit(1)"),
      code('import pad from "left-pad"', { runtime: "container" }),
      code("(", { codeFrom: "{{input.source}}" }),
      { ...code("("), disabled: true },
      step("map", "expression", { expression: '$error("no")' }),
      post({ body: '{ {{input.k}}: [{{input.a}}, -{{input.n}}.5, "a \\" {{input.b ?? "x"}}"] }' }),
      post({ url: "https://{{input.host}}:{{input.port}}/a", bodyType: "text", body: "{not json" }),
      step("if", "condition", { expression: "{ a: 1 }.a // a note" }),
    ];
    expect(await errorsOf(...steps.map((one, at) => ({ ...one, key: `s${at}` })))).toEqual([]);
  });

  test("a saved script or a tool that does not parse blocks the flows that use it", async () => {
    const { id: scriptId } = await newScript("return (");
    const { id: flowId } = await server.api.flows.create(manual(code("result = (")));
    await server.api.tools.create({ name: "half_written", type: "flow", flowId });
    expect(await errorsOf(code("", { scriptId }), code("", { tools: ["half_written"] }, "caller"))).toMatchObject([
      { step: "code", field: "scriptId", message: expect.stringContaining('"Gross" cannot run. Line 1') },
      { step: "caller", field: "tools", message: expect.stringContaining("SyntaxError") },
    ]);
  });

  test("it is not retried, though a loop whose pass met it is", async () => {
    const attemptsOf = async (one) => {
      const flow = manual({ ...one, onError: { retries: 2, retryDelayMs: 0 } });
      return (await server.api.runs.start({ flow })).steps[one.key].attempts;
    };
    const lasting = [
      post({ headers: { "a b": "" } }),
      code("("),
      step("map", "expression", { expression: "(" }),
      failing(),
    ];
    expect(await Promise.all(lasting.map(attemptsOf))).toEqual([1, 1, 1, 1]);
    const passing = [code('JSON.parse("{")'), step("each", "loop", { items: [1], body: { steps: [failing()] } })];
    expect(await Promise.all(passing.map(attemptsOf))).toEqual([3, 3]);
  });
});

describe("going back", () => {
  test("a version goes live, and runs again, with the script that it froze, even after that is deleted", async () => {
    const { api } = server;
    const script = await newScript("return $data.net * 2");
    const { id, call } = await server.publish(hookWith(code("", { scriptId: script.id })));
    const answer = async () => (await call('{"net":5}')).json();
    const first = runIdOf(await call('{"net":5}'));
    await api.automate.scripts.update(script.id, { code: "return $data.net * 20" });
    expect(await api.flows.savedCode(id)).toMatchObject([{ content: { code: "return $data.net * 20" } }]);
    await api.flows.publish(id);

    expect((await api.flows.restore(id, 1)).notRestored).toMatchObject([{ name: "Gross", original: "changed" }]);
    expect((await api.flows.version(id, 1)).frozen).toMatchObject([{ content: { code: "return $data.net * 2" } }]);
    expect(await api.runs.again(first)).toMatchObject({ output: 10, version: 1 });
    expect(await api.runs.again(first, { with: "live" })).toMatchObject({ output: 100, version: 2 });

    expect(await api.automate.scripts.usedBy(script.id)).toMatchObject([{ id, keepsCopy: true }]);
    await api.automate.scripts.delete(script.id, { force: true });
    expect((await api.flows.get(id)).deleted).toMatchObject([{ kind: "script", name: "Gross" }]);
    for (const [version, result] of [
      [1, 10],
      [2, 100],
      [1, 10],
    ]) {
      expect(await api.flows.makeLive(id, version)).toMatchObject({ version });
      expect(await answer()).toBe(result);
    }
  });

  test("a version brings back its own trigger, unless another flow has its path by now", async () => {
    const { api } = server;
    const { id, call } = await server.publish(webhook({ path: "going-back" }));
    await edit(id, () => manual());
    await api.flows.publish(id);
    const other = await server.publish(webhook({ path: "going-back" }));
    await expect(api.flows.makeLive(id, 1)).rejects.toMatchObject({ code: "PATH_TAKEN" });
    await api.flows.delete(other.id);
    expect(await api.flows.makeLive(id, 1)).toMatchObject({ trigger: "webhook" });
    expect((await call("{}")).status).toBe(200);
    expect(await api.flows.get(id)).toMatchObject({ trigger: "manual", hasUnpublishedChanges: true });
  });

  test("Restore keeps the tests, notes, pins and Input ctx that were saved since", async () => {
    const saved = (name) => ({ name, ctx: {}, expected: {} });
    const { id } = await server.publish({ ...manual(keep({ a: 1 })), tests: [saved("old")] });
    const since = { notes: [{ text: "Mind the tax" }], tests: [saved("old"), saved("new")] };
    const pinned = { output: 7 };
    await edit(id, () => ({ ...webhook({ sample: { input: 1 } }, { ...keep({ a: 2 }), pinned }), ...since }));
    const { flow } = await server.api.flows.restore(id, 1);
    expect(flow).toMatchObject(since);
    expect(flow.steps.map(({ config, pinned }) => [config, pinned])).toEqual([
      [{ sample: { input: 1 } }, undefined],
      [{ values: { a: 1 } }, pinned],
    ]);
  });

  test("a production call that is run again makes its requests, whatever is pinned", async () => {
    const { url, requests } = await ownUpstream(() => ({ status: 500 }));
    const { call } = await server.publish(hookWith(step("call", "http", { url }, { pinned: { output: "ok" } })));
    const id = runIdOf(await call("{}"));
    for (const choice of ["original", "live", "draft"]) {
      const again = await server.api.runs.again(id, { with: choice });
      const twice = await server.api.runs.again(again.id);
      expect([again.status, twice.status, again.isTest]).toEqual(["failed", "failed", choice === "draft"]);
    }
    expect(requests).toHaveLength(7);
  });

  test("a test of one pass runs again on that pass", async () => {
    const { api } = server;
    const seen = () => code("result = { seen: last_output, at: index }", {}, "inner");
    const each = loop("outer", "{{input}}", loop("each", "{{item}}", seen()));
    const more = step("more", "loop", { while: "index < 2", body: { steps: [seen()] } });
    for (const [steps, expected] of [
      [each, { seen: "c", at: 2 }],
      [more, { seen: { at: 1 }, at: 2 }],
    ]) {
      const { id: flowId } = await api.flows.create(manual(steps));
      await api.runs.start({ flowId, ctx: { input: [["a", "b", "c"]] } });
      const tested = await api.runs.start({ flowId, mode: "last-run", step: "inner", ctx: { index: 2 } });
      expect(tested.output).toMatchObject(expected);
      expect((await api.runs.again(tested.id)).output).toEqual(tested.output);
    }
  });
});

describe("failure flows", () => {
  test("one is told the flow's name and the run's address, and is not deleted while a draft or a version names it", async () => {
    const { api } = server;
    const alert = await api.flows.create({ ...manual(keep({ told: "{{input}}" })), name: "Alert" });
    const flow = { ...hookWith(failing()), name: "Orders", onFailure: alert.id };
    expect((await api.flows.validate(flow)).warnings).toMatchObject([{ code: "FAILURE_FLOW_IS_DRAFT" }]);
    await api.flows.publish(alert.id);
    expect((await api.flows.validate(flow)).warnings).toEqual([]);

    const { id, call } = await server.publish(flow);
    const runId = runIdOf(await call("{}"));
    const latest = async () => (await api.flows.get(alert.id)).lastRun;
    await expect.poll(latest, PATIENTLY).toMatchObject({ status: "succeeded" });
    expect((await api.runs.get((await latest()).id)).state.told).toMatchObject({
      flowName: "Orders",
      runUrl: `${server.url}/runs/${runId}`,
    });

    await edit(id, ({ onFailure, ...rest }) => rest);
    const usedBy = [{ kind: "flow", id, name: "Orders" }];
    await expect(api.flows.delete(alert.id)).rejects.toMatchObject({ code: "IN_USE", details: { usedBy } });
    await api.flows.delete(alert.id, { force: true });
    await expect(api.flows.get(alert.id)).rejects.toMatchObject({ status: 404 });
  });
});

describe("taking over", () => {
  const whoAmI = (runAs) => ({ ...hookWith(code("return $user.id", { style: "script" })), runAs });

  test.each(["publisher", "chosen"])(
    "a flow that ran as its %s person gets rights back, and no draft goes live",
    async (how) => {
      const [leaver, owner, editor] = [
        await server.join("editor"),
        await server.join("owner"),
        await server.join("editor"),
      ];
      const { id } = await server.api.flows.create(whoAmI(how === "chosen" ? { userId: leaver.id } : undefined));
      const { webhookPath } = await (how === "chosen" ? server : leaver).api.flows.publish(id);
      const runsAs = async () => (await fetch(server.url + webhookPath, { method: "POST" })).json();
      await edit(id, (flow) => ({ ...flow, steps: flow.steps.with(1, code("result = 'unfinished'")) }));
      expect(await owner.api.users.flows(leaver.id)).toMatchObject([{ id }]);
      const isMarked = async () => (await owner.api.flows.list()).data.find((one) => one.id === id).hasLostRights;
      expect(await isMarked()).toBe(false);
      await owner.api.users.remove(leaver.id);
      expect(await runsAs()).toBeNull();
      expect(await isMarked()).toBe(true);

      if (how === "chosen") await expect(editor.api.flows.takeOver(id)).rejects.toMatchObject({ status: 403 });
      await owner.api.flows.takeOver(id);
      expect(await runsAs()).toBe(owner.id);
      expect(await isMarked()).toBe(false);
      expect((await server.api.flows.get(id)).flow.runAs).toBeUndefined();
      // Nor does bringing a version back lend its publisher's rights.
      await editor.api.flows.makeLive(id, (await server.api.flows.get(id)).published.version);
      expect(await runsAs()).toBe(editor.id);
    },
  );
});

describe("the history", () => {
  const reply = { status: 201, headers: { "X-Id": "{{input.id}}", "set-cookie": "a=1" }, body: { id: "{{input.id}}" } };

  test.each([
    ["a Respond step", hookWith(respond(reply), respond({ status: 404 }, "late"), failing()), "say"],
    ["a Respond step in a loop", hookWith(loop("each", "{{input.list}}", respond({ body: "{{item}}" }))), "say"],
    ["the last output", hookWith(keep({ a: 1 }), { ...respond(reply), disabled: true }), null],
    ["a failure", hookWith(failing(), respond(reply)), null],
    ["a trigger that does not wait", webhook({ respond: "accepted" }, respond(reply)), null],
  ])("has what the caller was answered by %s", async (_name, flow, by) => {
    const response = await (await server.publish(flow)).call('{"id":"7","list":[1,2]}');
    const sent = { step: by, status: response.status, body: await response.json() };
    const answer = async () => (await server.api.runs.get(runIdOf(response), { passes: false })).answer;
    await expect.poll(answer, PATIENTLY).toMatchObject(sent);
    for (const [name, value] of Object.entries((await answer()).headers))
      expect(response.headers.get(name)).toBe(value);
  });

  test("does not count the editor's tests among a flow's failures", async () => {
    const { api } = server;
    const { id: flowId, call } = await server.publish(hookWith(keep({ a: "{{input.a}}" })));
    await call('{"a":1}');
    await api.runs.start({ flowId, mode: "previous", step: "keep" });
    await api.runs.start({ flowId, flow: hookWith(failing()) });
    expect((await api.runs.stats({ flowId })).total.counts).toMatchObject({ succeeded: 1, failed: 0 });
    expect((await api.runs.stats({ flowId, isTest: true })).total.counts).toMatchObject({ succeeded: 0, failed: 2 });
    expect((await api.flows.get(flowId)).lastRun).toMatchObject({ source: "webhook", status: "succeeded" });
    expect((await api.runs.list({ flowId })).data.map(({ isTest }) => isTest)).toEqual([true, true, false]);
  });
});

test("waiting for the next call tells of each that is refused, and goes on", async () => {
  const { api } = server;
  await api.secrets.create({ name: "HOOK_KEY", value: "a-long-enough-value", hosts: [] });
  const { id } = await api.flows.create(webhook({ auth: { type: "bearer", secret: "HOOK_KEY" } }));
  const refusals = [];
  let path;
  const captured = api.flows.captureCall(id, {
    onListening: (at) => (path = at),
    onRefused: (why) => refusals.push(why),
  });
  await expect.poll(() => path, PATIENTLY).toBeDefined();
  const send = (request) => fetch(server.url + path, { method: "POST", ...request });
  const headers = { authorization: "Bearer a-long-enough-value", "content-type": "application/json" };
  for (const [request, words] of [
    [{}, "no authorization header"],
    [{ headers: { authorization: "Bearer other" } }, 'does not match the secret "HOOK_KEY"'],
    [{ method: "PUT" }, "takes POST"],
    [{ headers, body: "{" }, "JSON"],
  ]) {
    await send(request);
    await expect.poll(() => refusals.at(-1), PATIENTLY).toContain(words);
  }
  await send({ headers, body: '{"a":1}' });
  expect(await captured).toMatchObject({ event: { body: { a: 1 } } });
});

test("a run is not run again on a draft with a syntax error", async () => {
  const shop = await ownUpstream(() => ({ json: 1 }));
  const flowWith = (source) => hookWith(post({ url: shop.url }), code(source));
  const { id, call } = await server.publish(flowWith("result = 1"));
  const runId = runIdOf(await call("{}"));
  await edit(id, () => flowWith("result = ("));
  await expect(server.api.runs.again(runId, { with: "draft" })).rejects.toThrow("SyntaxError");
  expect(shop.requests).toHaveLength(1);
  await edit(id, () => flowWith("result = 2"));
  expect((await server.api.runs.again(runId, { with: "draft" })).output).toBe(2);
});

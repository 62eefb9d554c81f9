import { expect, test } from "vitest";
import { code, collect, keep, line, manual, step } from "../../testing/flows";
import { ownUpstream, PATIENTLY, sharedServer } from "../../testing/use-server";
import { ask, pause, post, postJson, reached, wired } from "../../testing/waits";

const server = sharedServer();
const DONE = { status: "succeeded" };

async function asking(config?) {
  const flow = manual(keep({ link: "{{$links.ok}}" }), ask(config));
  const { id, state } = await server.api.runs.start({ flow, ctx: { input: { who: "<i>Ada</i>", plans: ["a", 2] } } });
  return { id, link: state.link };
}

const postForm = (link, fields) => fetch(link, { method: "POST", body: new URLSearchParams(fields) });

test("a form is escaped, checked and typed, and shown again with what was filled in", async () => {
  const fields = [
    { name: "amount", label: "For {{input.who}}", type: "number", required: true },
    { name: "plan", type: "select", options: "{{input.plans}}" },
    { name: "note", type: "textarea" },
    { name: "urgent", type: "checkbox" },
    { name: "day", type: "date" },
  ];
  const { id, link } = await asking({ message: "{{input.who}}", fields });
  const page = await (await fetch(link)).text();
  expect(page).toContain("For &lt;i&gt;Ada");
  expect(page).not.toContain("<i>");

  const refused = await postForm(link, { approved: "true", amount: "1,5", note: '"><b>' });
  const again = await refused.text();
  expect([refused.status, /Enter a number/.test(again), again.includes("&quot;&gt;&lt;b&gt;")]).toEqual([
    422,
    true,
    true,
  ]);
  for (const body of [{}, { approved: "yes" }, { approved: true }, { approved: false, values: { other: 1 } }])
    expect([400, 422]).toContain((await postJson(link, body)).status);

  const values = { amount: "12.50", plan: "2", note: "a\r\nb", day: "" };
  expect((await postForm(link, { approved: "true", ...values })).status).toBe(200);
  expect((await reached(server.api, id, DONE)).output).toEqual({
    approved: true,
    values: { amount: 12.5, plan: "2", note: "a\nb", urgent: false, day: null },
    by: null,
    at: expect.any(String),
  });
});

test("a used, expired or made-up link gets a page that says so", async () => {
  const [used, cancelled] = [await asking({ fields: [{ name: "why", required: true }] }), await asking()];
  await postJson(used.link, { approved: false });
  await server.api.runs.cancel(cancelled.id);
  const otherStep = used.link.replace("/ok/", "/keep/");
  for (const [link, status, words] of [
    [used.link, 409, "has been used"],
    [used.link, 409, "already been rejected"],
    [cancelled.link, 410, "has expired"],
    [otherStep, 404, "not valid"],
    [used.link.slice(0, -1), 404, "not valid"],
  ]) {
    const page = await fetch(link);
    expect([page.status, (await postJson(link, { approved: true })).status]).toEqual([status, status]);
    expect(await page.text()).toContain(words);
  }
  await reached(server.api, used.id, { ...DONE, steps: { ok: { port: "rejected" } } });
});

test("only a member answers an approval that is for members", async () => {
  const { id, link } = await asking({ title: "Secret plan", approvers: "members" });
  const [member, stranger] = [await server.join("viewer"), await server.otherProject()];
  const as = ({ token }) => ({ authorization: `Bearer ${token}` });
  expect(await (await fetch(link)).text()).not.toContain("Secret plan");
  expect((await member.api.waits.approvals()).data).toContainEqual(
    expect.objectContaining({ runId: id, question: { title: "Secret plan", message: "", fields: [] } }),
  );
  const statuses = [];
  for (const headers of [{}, as(stranger), { ...as(member), origin: "https://other.example" }, as(member)])
    statuses.push((await postJson(link, { approved: true }, headers)).status);
  expect(statuses).toEqual([401, 403, 403, 200]);
  expect((await reached(server.api, id, DONE)).output.by).toBe(member.email);
});

test("scripts get the link, viewers never do, and a replay neither waits nor minds it", async () => {
  const { api } = server;
  const echo = await ownUpstream(({ text, url }) => ({ json: [text, url] }));
  const python = `from runnel import fetch, link\nfetch("${echo.url}", method="POST", json=[link("ok")])\nresult = link("ok")`;
  const flow = wired(
    {},
    [
      code('import { link } from "runnel"\nconsole.log(link("ok"))\nresult = link("ok")', {}, "js"),
      code(python, { language: "python", networkAccess: "on" }, "py"),
      post("tell", `${echo.url}?back={{$links.ok}}`, { text: "Open {{ $links.ok + '.' }}" }),
      ask(),
      pause(),
    ],
    ...["start>js", "js>py", "py>tell", "tell>ok", "ok.approved>pause"],
  );
  const { id: flowId } = await api.flows.create(flow);
  const { id, steps } = await api.runs.start({ flowId });
  const link = steps.js.output;
  expect([steps.py.output, echo.requests[1].query.back]).toEqual([link, link]);
  const viewer = (await server.join("viewer")).api;
  const calls = await viewer.runs.calls(id);
  const seen = JSON.stringify([await viewer.runs.get(id), calls, await collect(viewer.runs.events(id))]);
  expect(seen).not.toContain(link.slice(-32));
  expect(JSON.stringify(calls.map((step) => step.calls.map(({ args }) => args)))).toMatch(/(runnel\.invalid.*){3}/);

  await postJson(link, { approved: true });
  await reached(api, id, { waits: [{ step: "pause" }] });
  await api.waits.answer(id, { step: "pause" });
  await reached(api, id, DONE);
  const replay = async (draft) => (await collect(api.replay.runs(flowId, { flow: draft })))[1];
  expect(await replay(flow)).toMatchObject({ verdict: "same" });
  const sooner = { ...flow, steps: [...flow.steps.slice(0, -1), pause(60_000)] };
  expect((await replay(sooner)).findings).toMatchObject([{ message: "pause would now wait for another time." }]);
  expect(JSON.stringify(await api.replay.toTest(id))).not.toContain(link.slice(-32));
});

test("what cannot wait says why", async () => {
  const { api } = server;
  const messageOf = async (...steps) =>
    (await api.runs.start({ flow: manual(...steps), ctx: { input: "soon" } })).error?.message;
  expect(await messageOf(step("back", "callback", { timeoutMs: 1 }))).toContain("connect the timeout port");
  expect(await messageOf(pause("{{input}}"))).toContain('this is "soon"');
  expect(await messageOf(step("w", "wait", { until: "2001-01-01T09:00+01:00" }))).toBeUndefined();
  expect(await messageOf(code("await sleep(4000)", { style: "script", timeoutMs: 50 }))).toContain("Wait step");
  await expect(messageOf(step("w", "wait", { until: "2031-01-01T09:00" }))).rejects.toThrow("with its zone");
  await expect(messageOf(pause(1e12))).rejects.toThrow("a year at most");

  const { id: flowId } = await server.publish(manual(ask()));
  await api.tools.create({ name: "asker", type: "flow", flowId });
  const caller = code("return await asker({})", { style: "script", tools: ["asker"] });
  expect((await api.flows.validate(manual(caller))).errors[0].message).toContain("which a tool cannot do");
  expect(await messageOf(caller)).toContain("which a tool cannot do");
});

test("a suspended run does not hold up its schedule", async () => {
  const { id } = await server.publish(line({ type: "schedule", cron: "* * * * * *" }, pause()));
  await expect.poll(() => server.api.waits.count(id), PATIENTLY).toBeGreaterThan(1);
  await server.api.flows.delete(id, { force: true });
});

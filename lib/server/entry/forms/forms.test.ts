import { expect, test } from "vitest";
import { sampleValues } from "@/lib/flow/form-sample";
import { DEFAULT_PROJECT_ID } from "../../base/actor";
import { onEachDatabase } from "../../testing/each-database";
import { failing, get, line, respond } from "../../testing/flows";
import { ownGate, sharedServer } from "../../testing/use-server";
import { networkOf } from "./visitors";

const hiddenIn = (page) =>
  Object.fromEntries([...page.matchAll(/type="hidden" name="(.*?)" value="(.*?)"/g)].map(([, ...pair]) => pair));

async function publish(server, config, ...steps) {
  const { id, hook: url } = await server.publish(line({ type: "form", title: "Ask", ...config }, ...steps));
  const open = async (suffix = "") => (await fetch(url + suffix)).text();
  async function post(values, headers) {
    const body = new FormData();
    for (const [name, value] of Object.entries(values)) body.append(name, value);
    const response = await fetch(url, { method: "POST", body, headers, redirect: "manual" });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }
  const runs = async () => (await server.api.runs.list({ flowId: id })).data;
  return { id, url, open, post, runs };
}

const FIELDS = [
  { name: "qty", label: "How <many>", type: "number", required: true },
  { name: "note", type: "textarea" },
  { name: "plan", type: "select", options: ["a<b", "c"] },
  { name: "agree", type: "checkbox" },
  { name: "doc", type: "file", required: true },
];
const doc = new File(["hat"], "<é>.txt", { type: "text/plain" });

onEachDatabase((server) => {
  test("a fault keeps the other values and the file, and the run gets typed values", async () => {
    const form = await publish(
      server,
      { fields: FIELDS, description: "<b>" },
      respond({ bodyType: "file", body: "{{input.doc}}" }),
    );
    const page = await form.open("?note=</textarea>");
    for (const escaped of ["How &lt;many&gt;", "&lt;b&gt;", "a&lt;b", "&lt;/textarea&gt;"])
      expect(page).toContain(escaped);

    const refused = await form.post({ ...hiddenIn(page), qty: "many", note: "keep me", doc });
    expect(refused.status).toBe(422);
    for (const kept of ["keep me", "Enter a number", "&lt;é&gt;.txt is attached"]) expect(refused.text).toContain(kept);
    expect(await form.runs()).toEqual([]);

    const sent = await form.post({ ...hiddenIn(refused.text), qty: "3", agree: "true", doc: new File([], "") });
    expect([sent.status, sent.text]).toEqual([200, "hat"]);
    const [{ id, source }] = await form.runs();
    expect([source, (await server.api.runs.get(id)).ctx.event.body]).toEqual([
      "form",
      { qty: 3, note: null, plan: null, agree: true, doc: expect.objectContaining({ filename: "<é>.txt", size: 3 }) },
    ]);

    const other = await publish(server, { fields: FIELDS });
    expect((await other.post({ ...hiddenIn(refused.text), qty: "3" })).text).toContain("Choose a file.");
  });

  test("a double press makes one run, and each press gets its answer", async () => {
    const gate = await ownGate();
    const form = await publish(
      server,
      { fields: FIELDS },
      get(gate.url),
      respond({ bodyType: "text", body: "Got <{{input.qty}}>" }),
    );
    const values = { ...hiddenIn(await form.open()), qty: "3", doc };
    const presses = [form.post(values), form.post(values)];
    await expect.poll(() => gate.requests.length, { timeout: 60_000 }).toBe(1);
    gate.open();
    for (const { text } of [...(await Promise.all(presses)), await form.post(values)])
      expect(text).toContain("Got &lt;3&gt;");
    expect(await form.runs()).toHaveLength(1);

    await form.post({ ...values, qty: "4" });
    await form.post({ ...values, ...hiddenIn(await form.open()) });
    expect(await form.runs()).toHaveLength(3);
  });

  test("a flow's files are counted once each, with the uploads that no run has", async () => {
    const [form, other] = [await publish(server, { fields: FIELDS }), await publish(server, { fields: FIELDS })];
    const kept = () => server.services.db.files.bytesKeptFor(DEFAULT_PROJECT_ID, form.id);
    const before = await kept();
    for (const [to, qty, text] of [
      [form, "1", "four"],
      [form, "2", "four"],
      [other, "1", "another's"],
      [form, "", "ab"],
    ])
      await to.post({ qty, doc: new File([text], "a.txt") });
    expect((await kept()) - before).toBe(6);
  });
});

const server = sharedServer({ RUNNEL_FORM_POSTS_A_MINUTE: "3", RUNNEL_FORM_FILES_MB: "1" });

test("a public form keeps only so much, and a members' form is not held to that", async () => {
  const file = (letter) => ({ qty: "1", doc: new File([letter.repeat(600_000)], "a.txt") });
  const form = await publish(server, { fields: FIELDS });
  expect((await form.post(file("a"))).status).toBe(200);
  expect(await form.post(file("b"))).toMatchObject({ status: 413, text: expect.stringContaining("no room") });
  expect((await form.post({ qty: "1", doc })).status).toBe(200);
  expect(await form.runs()).toHaveLength(2);

  const other = await publish(server, { fields: FIELDS });
  expect((await other.post(file("c"))).status).toBe(200);
  expect((await other.post({ qty: "1", doc, note: "a".repeat(300_000) })).status).toBe(413);

  const own = await publish(server, { fields: FIELDS, access: "members" });
  const headers = { authorization: `Bearer ${(await server.join("viewer")).token}` };
  for (const letter of "de") expect((await own.post(file(letter), headers)).status).toBe(200);
});

test("the made-up file of a form is like one that is sent", async () => {
  const input = sampleValues(FIELDS);
  const flow = line({ type: "form", fields: FIELDS }, { key: "read", kind: "read-file", config: {} });
  expect((await server.api.runs.start({ flow, ctx: { input } })).output).toHaveLength(2);
  const sent = new Blob([await server.api.files.read(input.doc.id)], { type: "text/csv" });
  expect(await server.api.files.upload(sent, "sample.csv")).toEqual(input.doc);
});

test("the visitor is thanked, sent on, or told of a failure, and shown nothing of the run", async () => {
  const after = async (...steps) => (await publish(server, {}, ...steps)).post({});
  expect(await after()).toMatchObject({ status: 200, text: expect.stringContaining("Thank you") });
  const moved = await after(respond({ status: 303, headers: { Location: "https://shop.example/done" } }));
  expect([moved.status, moved.headers.get("location")]).toEqual([303, "https://shop.example/done"]);
  const own = await after(respond({ bodyType: "text", body: "<p>Hi</p>", headers: { "content-type": "text/html" } }));
  expect([own.text, own.headers.get("content-security-policy")]).toEqual(["<p>Hi</p>", "sandbox"]);
  const failed = await after(failing());
  expect([failed.status, failed.text]).toEqual([500, expect.stringContaining(failed.headers.get("x-runnel-run-id"))]);
  expect(failed.text).not.toContain("absent");
});

test("a members' form refuses strangers and other sites, and names its sender", async () => {
  const form = await publish(server, { access: "members" });
  const as = ({ token }) => ({ authorization: `Bearer ${token}` });
  const member = await server.join("viewer");
  expect(await form.open()).toContain("/sign-in?next=");
  expect((await form.post({})).status).toBe(401);
  expect((await form.post({}, as(await server.otherProject()))).status).toBe(403);
  expect((await form.post({}, { ...as(member), origin: "https://other.example" })).status).toBe(403);
  expect((await form.post({}, as(member))).status).toBe(200);
  const [{ id }, ...others] = await form.runs();
  expect([(await server.api.runs.get(id)).ctx.event.user.id, others]).toEqual([member.id, []]);
});

test("one address may send a public form only so often", async () => {
  const form = await publish(server, {});
  const statuses = [];
  for (const last of [1, 1, 1, 1, 2])
    statuses.push((await form.post({}, { "x-forwarded-for": `192.0.2.${last}` })).status);
  expect(statuses).toEqual([200, 200, 200, 429, 200]);
  expect(networkOf("2001:db8::1")).toBe(networkOf("2001:db8::2"));
  expect(networkOf("::ffff:192.0.2.1")).toBe("192.0.2.1");
});

test("a path is one form's, apart from the webhooks', until it is unpublished", async () => {
  const form = await publish(server, { path: "/forms/café/" });
  expect(form.url).toBe(`${server.url}/forms/café`);
  await expect(publish(server, { path: "café" })).rejects.toMatchObject({ code: "PATH_TAKEN" });
  expect((await fetch(`${server.url}/hooks/café`, { method: "POST" })).status).toBe(404);
  expect((await form.post({ stray: "1" })).text).toContain("no field &quot;stray&quot;");
  await server.api.flows.unpublish(form.id);
  expect((await form.post({})).status).toBe(404);
});

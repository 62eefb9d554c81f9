import { describe, expect, test } from "vitest";
import { idleRecord } from "@/lib/engine/records";
import { flowRunner } from "@/lib/engine/testing/run";
import { DEFAULT_PROJECT_ID } from "../base/actor";
import { collect, loop, manual, step } from "../testing/flows";
import { hasPostgres, ownPostgres } from "../testing/postgres";
import { ownFolder, ownProcess, ownServer, ownUpstream, PATIENTLY } from "../testing/use-server";
import { Journal } from "./journal";
import { readJournal } from "./journal-format";

const runFlow = flowRunner();
const never = () => new Promise(() => {});
const journalOf = async (entries, parts = []) =>
  new Journal(await readJournal(entries, async (name) => parts.find((part) => part.name === name)?.text));
const post = (key, url, body?) => step(key, "http", { method: "POST", url, body });
const posting = (url, code, extra?) =>
  step(
    "s",
    "code",
    {
      networkAccess: "on",
      timeoutMs: 60_000,
      code: `async function post(path) {
          const response = await fetch("${url}" + path, { method: "POST" })
          if (!response.ok) throw new Error(path + " failed")
          return response.json()
        }
        ${code}`,
    },
    extra,
  );

/** Answers with how often that path has been asked for, unless `special` has another answer. */
async function counting(special) {
  const paths = () => upstream.requests.map(({ path }) => path);
  const upstream = await ownUpstream(({ path }) => {
    const count = paths().filter((one) => one === path).length;
    return special(path, count) ?? { json: count };
  });
  return { ...upstream, paths };
}

describe.each([
  ["SQLite", async () => ({})],
  ...(hasPostgres
    ? [["PostgreSQL", async () => ({ ...(await ownPostgres()).environment, RUNNEL_TAKEOVER_SECONDS: "4" })]]
    : []),
])("on %s", (_name, database) => {
  test("after a kill, a script's finished POSTs are not sent again", async () => {
    const environment = { RUNNEL_DATA_DIR: ownFolder(), ...(await database()) };
    const api = await counting((path, count) => (path === "/ship" && count === 1 ? never() : undefined));
    const first = await ownProcess(environment);
    const code = `result = [await post("/charge"), await post("/charge"), await post("/ship")]`;
    const order = await first.api.runs.start({ flow: manual(posting(api.url, code)), wait: false });
    await expect.poll(api.paths, PATIENTLY).toContain("/ship");
    await first.stop("SIGKILL");

    const second = await ownServer(environment);
    await expect.poll(async () => (await second.api.runs.get(order.id)).output, PATIENTLY).toEqual([1, 2, 2]);
    expect(api.paths()).toEqual(["/charge", "/charge", "/ship", "/ship"]);
  }, 120_000);
});

test("a loop that starts again keeps its decisions, though its condition would now fail", async () => {
  const api = await counting(() => undefined);
  const flow = manual(step("l", "loop", { while: "index < input", body: { steps: [post("pop", api.url)] } }));
  const rows = [];
  const hooksOf = (journal) => ({
    elapsedMs: 0,
    find: (place) => journal.find(place),
    recall: (id) => journal.recall(id),
    keepPasses: () => ({ add() {}, close: () => ({}) }),
    add: (...entry) => void (journal.add(...entry), rows.push(...journal.takeUnwritten().entries)),
    note: (...note) => void (journal.note(...note, true), rows.push(...journal.takeUnwritten().entries)),
  });
  await runFlow(flow, { ctx: { input: 3 }, journal: hooksOf(new Journal()) });
  const resumed = await journalOf(rows.slice(0, rows.findIndex(({ place }) => place === "l.0.2/pop") + 1));
  expect((await runFlow(flow, { ctx: { input: 0 }, journal: hooksOf(resumed) })).output).toEqual([1, 2, 3]);
  expect(api.requests).toHaveLength(4);
});

test("a step's own retries perform its calls anew", async () => {
  const api = await counting((path, count) => (path === "/b" && count === 1 ? { status: 500 } : undefined));
  const flow = manual(posting(api.url, `result = [await post("/a"), await post("/b")]`, { onError: { retries: 1 } }));
  const server = await ownServer();
  const { id } = await server.api.runs.start({ flow, wait: false });
  await collect(server.api.runs.events(id));
  expect((await server.api.runs.get(id)).output).toEqual([2, 2]);
});

test("a run that continues a failed one does only what is left, under the first run's keys", async () => {
  const failures = { "/ship/2": 1, "/last": 2 };
  const api = await counting((path, count) => (count <= failures[path] ? { status: 500 } : undefined));
  const server = await ownServer();
  const each = loop(
    "each",
    [1, 2],
    posting(api.url, `result = [await post("/charge/" + item), await post("/ship/" + item)]`),
  );
  const flow = manual(post("first", `${api.url}/first`), each, post("last", `${api.url}/last`, "{{each}}"));
  let run = await server.api.runs.start({ flow });
  const firstId = run.id;
  const user = { id: null, email: null, name: null, role: "owner", projectId: DEFAULT_PROJECT_ID };
  const { flow: loaded } = await server.api.runs.get(run.id);
  for (const status of ["failed", "failed", "succeeded"]) {
    const request = { user, flow: loaded, flowId: null, version: null, source: "manual", continues: run.id };
    const next = server.services.runs.start(request);
    await next.finished;
    run = await server.api.runs.get(next.summary.id);
    expect(run.status).toBe(status);
  }
  expect(api.paths().join("")).toBe("/first/charge/1/ship/1/charge/2/ship/2/ship/2/last/last/last");
  expect(run.steps.each.output.flat()).toEqual([1, 1, 1, 2]);
  const keys = new Set(api.requests.slice(-3).map(({ headers }) => headers["idempotency-key"]));
  expect([...keys]).toEqual([expect.stringContaining(firstId)]);
});

test("a journal in the first format is read, and one from a later version is refused", async () => {
  const record = idleRecord("succeeded", { output: { n: 1 }, port: "out" });
  const journal = await journalOf([
    { place: "b", text: JSON.stringify({ ...record, output: null, sameOutputAs: "a" }) },
    { place: "a", text: JSON.stringify(record) },
  ]);
  expect([await journal.find("a"), await journal.find("b")]).toEqual([record, record]);
  await expect(journalOf([{ place: "a", text: '{"format":3}' }])).rejects.toThrow("format 3");
});

test("an answer past what a run holds is still written, and is never taken for a call that was not made", async () => {
  const [journal, answer] = [new Journal(), "x".repeat(33 * 2 ** 20)];
  journal.note("s", "s#1", answer, true);
  const { entries, parts } = journal.takeUnwritten();
  expect((await journalOf(entries, parts)).recall("s#1")).toHaveLength(answer.length);
  const next = new Journal();
  next.inherit({ notes: new Map(journal.unfinished()) });
  expect(() => next.recall("s#1")).toThrow("already made");
});

import { createHash } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { DEFAULT_PROJECT_ID } from "../base/actor";
import { sql } from "../testing/database-file";
import { code, collect, keep, line, loop, manual, respond, step, webhook } from "../testing/flows";
import { hasPostgres, ownPostgres } from "../testing/postgres";
import { ownFolder, ownProcess, ownServer, ownUpstream, PATIENTLY, sharedServer } from "../testing/use-server";

const never = () => new Promise(() => {});
const range = (count) => Array.from({ length: count }, (_, at) => at);
const noise = (seed, chars) =>
  createHash("shake128", { outputLength: chars / 2 })
    .update(`${seed}`)
    .digest("hex");
const post = (key, url) => step(key, "http", { method: "POST", url });

function inLine(config, ...steps) {
  const { edges } = line({}, ...steps);
  return step("each", "loop", { ...config, body: { steps, edges: edges.slice(1) } });
}

async function accepted({ api }, flow, ctx?) {
  const { id } = await api.runs.start({ flow, ctx, wait: false });
  await collect(api.runs.events(id));
  return api.runs.get(id, { passes: false });
}

test("finished passes leave memory, though a caller waits", { tags: "long" }, async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const heaps = [];
  const upstream = await ownUpstream(({ path }) => {
    if (["/10", "/59"].includes(path)) heaps.push((collectGarbage(), process.memoryUsage().heapUsed));
    return { json: { filler: noise(path, 900_000) } };
  });
  const { api } = await ownServer();
  const each = inLine({ items: range(60) }, post("get", `${upstream.url}/{{item}}`), code("result = index"));
  const run = await api.runs.start({ flow: manual(each), passes: false });
  expect(run).toMatchObject({ output: range(60), steps: { each: { passCount: 60, failedPasses: [] } } });
  expect(heaps[1] - heaps[0]).toBeLessThan(15_000_000);
  for (const n of [0, 59])
    expect((await api.runs.pass(run.id, "each", [n])).steps.get.output.filler).toBe(noise(`/${n}`, 900_000));
});

test("gathering into state costs what it adds, and hides a credential that it holds", async () => {
  const upstream = await ownUpstream(({ path }) => ({ json: range(20).map((n) => noise(path + n, 400)) }));
  const server = await ownServer();
  const join = code("result = state.all.concat(last_output, event.headers.authorization)");
  const each = inLine(
    { while: "index < 49" },
    step("get", "http", { url: `${upstream.url}/{{index}}` }),
    join,
    keep({ all: "{{last_output}}" }),
  );
  const ctx = { event: { headers: { authorization: `Bearer ${noise("token", 600)}` } } };
  const run = await accepted(server, manual(keep({ all: [] }, "first"), each), ctx);
  expect(run.state.all).toHaveLength(50 * 21);
  // Every pass's array is in the history, and in the loop's output too: 20 MB in all.
  const [[chars]] = await sql(server.dataDir, "SELECT sum(length(text)) FROM RunPart");
  expect(Number(chars)).toBeLessThan(4_000_000);
  expect((await server.api.runs.pass(run.id, "each", [24])).steps.keep.wrote.all).toEqual(
    run.state.all.slice(0, 25 * 21),
  );
  expect(await sql(server.dataDir, `SELECT name FROM RunPart WHERE text LIKE '%${noise("token", 40)}%'`)).toEqual([]);
});

describe.each([
  ["SQLite", async () => ({})],
  ...(hasPostgres
    ? [["PostgreSQL", async () => ({ ...(await ownPostgres()).environment, RUNNEL_TAKEOVER_SECONDS: "4" })]]
    : []),
])("on %s", (name, database) => {
  const tags = name === "SQLite" ? [] : ["long"];
  test(
    "a long loop keeps every pass through a kill, whether its run resumes or its delivery is sent again",
    { tags },
    async () => {
      const environment = { RUNNEL_DATA_DIR: ownFolder(), ...(await database()) };
      const sent = (who) => upstream.requests.filter(({ path }) => path.startsWith(`/${who}/`)).map(({ path }) => path);
      const upstream = await ownUpstream(({ path }) =>
        path.endsWith("/1/20") && upstream.requests.filter((one) => one.path === path).length === 1
          ? never()
          : { json: noise(path, 100_000) },
      );
      const inner = loop("inner", "{{item}}", post("send", `${upstream.url}/{{input.who}}/{{item[0]}}/{{item[1]}}`));
      const steps = [loop("outer", "{{input.rows}}", inner), code("result = last_output.flat().length")];
      const inputOf = (who) => ({ who, rows: [0, 1].map((row) => range(30).map((n) => [row, n])) });

      const first = await ownProcess(environment);
      const { id: flowId } = await first.api.flows.create(webhook({ dedupeKey: "same" }, ...steps));
      const { webhookPath } = await first.api.flows.publish(flowId);
      const request = {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(inputOf("hook")),
      };
      const dropped = expect(fetch(first.url + webhookPath, request)).rejects.toThrow();
      const { id } = await first.api.runs.start({
        flow: manual(...steps),
        ctx: { input: inputOf("run") },
        wait: false,
      });
      await expect.poll(() => upstream.requests.length, PATIENTLY).toBe(2 * 51);
      await first.stop("SIGKILL");
      await dropped;

      const { api, url, services } = await ownServer(environment);
      const statuses = async () => (await api.runs.list()).data.map(({ status }) => status).sort();
      await expect.poll(statuses, PATIENTLY).toEqual(["failed", "succeeded"]);
      expect(await (await fetch(url + webhookPath, request)).json()).toBe(60);
      const [again] = (await api.runs.list({ flowId })).data;
      for (const [who, runId] of [
        ["run", id],
        ["hook", again.id],
      ]) {
        const paths = inputOf(who)
          .rows.flat()
          .map(([row, n]) => `/${who}/${row}/${n}`);
        expect(sent(who)).toEqual(paths.toSpliced(50, 0, paths[50]));
        const { passes } = (await api.runs.get(runId, { passes: true })).steps.outer;
        const outputs = passes.flatMap((pass) => pass.steps.inner.passes.map((one) => one.steps.send.output));
        expect(outputs.map((output, at) => output === noise(paths[at], 100_000))).toEqual(Array(60).fill(true));
        expect((await services.db.runs.findCalls(DEFAULT_PROJECT_ID, runId)).size).toBe(60);
      }
    },
  );
});

describe("on one server", () => {
  const server = sharedServer({ RUNNEL_MAX_OUTPUT_MB: "1" });

  test("a loop's shorter second try leaves none of the first's passes", async () => {
    let tries = 0;
    const upstream = await ownUpstream(({ path }) => {
      if (path === "/0") tries++;
      return path === (tries === 1 ? "/104" : "/2") ? { status: 500 } : { json: [tries, noise(path, 50_000)] };
    });
    const each = {
      ...loop("each", range(110), post("send", `${upstream.url}/{{item}}`)),
      onError: { retries: 1, retryDelayMs: 0 },
    };
    const answer = await server.api.runs.start({ flow: manual(each) });
    for (const { steps } of [answer, await server.api.runs.get(answer.id, { passes: true })]) {
      expect(steps.each).toMatchObject({ passCount: 3, failedPasses: [2] });
      expect(steps.each.passes.map((pass) => pass.steps.send.output?.[0])).toEqual([2, 2, undefined]);
    }
  });

  const large = loop("each", Array(4).fill("{{input}}"), keep({}, "in"));
  const ctx = { input: "x".repeat(400_000) };

  test.each([
    ["is last", []],
    ["is followed by a script", [code("result = input.length")]],
    ["is followed by Python", [code("print(1)", { language: "python", style: "print" })]],
    ["is passed on", [keep({ done: true }), respond({ body: "ok" })]],
  ])(
    "a loop whose large output nothing reads succeeds when it %s",
    async (_name, after) => {
      const run = await accepted(server, webhook({}, large, ...after), ctx);
      expect(run).toMatchObject({
        error: null,
        steps: { each: { output: null, isOutputDropped: true, passCount: 4 } },
      });
      expect(run.steps.each.warnings).toEqual([expect.stringContaining("was not kept")]);
    },
    60_000,
  );

  test.each([
    code("result = last_output?.length ?? 0"),
    code("result = steps.each?.[0] ?? 0"),
    keep({ first: "{{each[0] ?? 0}}" }),
    keep({ all: "{{steps}}" }),
    loop("next", "{{last_output}}", keep({})),
    step("if", "condition", { expression: "last_output" }),
  ])("a $kind step that reads such an output fails", async (reader) => {
    const { error } = await accepted(server, manual(large, keep({}, "between"), reader), ctx);
    expect(error).toMatchObject({ step: reader.key, reason: "size", message: expect.stringContaining("was not kept") });
  });

  test("so does a run whose caller waits for it, also from a loop inside another", async () => {
    const { error, steps } = await server.api.runs.start({ flow: manual(loop("outer", [1], large)), ctx });
    expect([error.step, error.reason, steps.outer.status]).toEqual(["outer", "size", "succeeded"]);
  });
});

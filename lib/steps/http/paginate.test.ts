import { expect, test } from "vitest";
import { collect, manual, step, webhook } from "@/lib/server/testing/flows";
import { ownUpstream, PATIENTLY, sharedServer } from "@/lib/server/testing/use-server";

const server = sharedServer();
const ALL = [1, 2, 3, 4, 5];
const from = (at) => ALL.slice(Number(at), Number(at) + 2);
const after = (at = 0) => (Number(at) + 2 < ALL.length ? Number(at) + 2 : null);

const verdictsOf = async (id) => (await collect(server.api.replay.runs(id))).flatMap(({ verdict }) => verdict ?? []);

async function read(handle, paginate, config = {}, extra = {}) {
  const api = await ownUpstream(handle);
  const list = step("list", "http", { paginate, ...config, url: `${api.url}/v1/rows${config.url ?? ""}` }, extra);
  return {
    ...(await server.api.runs.start({ flow: manual(list) })),
    urls: api.requests.map(({ url }) => url.slice(8)),
    api,
  };
}

const linked = ({ query: { at = 0 } }) => ({
  json: from(at),
  headers: {
    link: `</v1/rows?a,b>; rel="first"${after(at) ? `, <rows?at=${after(at)}>; title="x, y"; rel="next last"` : ""}`,
  },
});
const cursored = ({ query: { at = 0 } }) => ({ json: { data: from(at), meta: { next: after(at) ?? "" } } });
const CURSOR = { type: "cursor", items: "data", from: "meta.next", param: "at" };

test.each([
  [{ type: "link" }, linked, ["", "?at=2", "?at=4"]],
  [
    { type: "url", items: "value", from: "@odata.nextLink" },
    ({ query: { at = 0 } }) => ({
      json: { value: from(at), "@odata.nextLink": after(at) && `/v1/rows?at=${after(at)}` },
    }),
    ["", "?at=2", "?at=4"],
  ],
  [{ ...CURSOR, maxPages: 3 }, cursored, ["", "?at=2", "?at=4"]],
  [
    { ...CURSOR, from: "data[-1]" },
    ({ query: { at = 0 } }) => ({ json: { data: from(at), has_more: after(at) !== null } }),
    ["", "?at=2", "?at=4"],
  ],
  [
    { type: "page", maxPages: 3 },
    ({ query }) => ({ json: from(query.page * 2 - 2) }),
    ["?page=1", "?page=2", "?page=3", "?page=4"],
  ],
  [
    { type: "offset", items: "a.b", param: "skip" },
    ({ query }) => ({ json: query.skip < 5 ? { a: { b: from(query.skip) } } : { count: 0 } }),
    ["?skip=0", "?skip=2", "?skip=4", "?skip=5"],
  ],
])("%j gives every item, and again in a replay", async (paginate, handle, asked) => {
  const api = await ownUpstream(handle);
  const flow = webhook({}, step("list", "http", { url: `${api.url}/v1/rows`, paginate }));
  const { id, call } = await server.publish(flow);
  expect(await (await call("{}")).json()).toEqual(ALL);
  expect(await verdictsOf(id)).toEqual(["same"]);
  expect(api.requests.map(({ url }) => url.slice(8))).toEqual(asked);
});

test("numbers start at the step's own, and a cursor can go in the body, exactly", async () => {
  const fromZero = await read(
    ({ query }) => ({ json: from(query.page * 2) }),
    { type: "page" },
    { url: "?page=0&n=2" },
  );
  expect([fromZero.output, fromZero.urls[1]]).toEqual([ALL, "?page=1&n=2"]);

  const pages = ['{"data":[1],"meta":{"next":9007199254740993}}', '{"data":[2]}'];
  const reply = () => ({ body: pages.shift(), headers: { "content-type": "application/json" } });
  const { output, api } = await read(
    reply,
    { ...CURSOR, param: "body.variables.after" },
    { method: "POST", body: '{"n": 1.50}' },
  );
  expect([output, api.requests[1].text.replaceAll(" ", "")]).toEqual([
    [1, 2],
    '{"n":1.50,"variables":{"after":9007199254740993}}',
  ]);
});

test("each failed page is retried alone, with the step's retries anew", async () => {
  const failed = new Set([undefined]);
  const flaky = (request) =>
    failed.has(request.query.at) ? cursored(request) : (failed.add(request.query.at), { status: 503 });
  const { output, urls } = await read(flaky, CURSOR, {}, { onError: { retries: 1, retryDelayMs: 0 } });
  expect([output, urls]).toEqual([ALL, ["", "?at=2", "?at=2", "?at=4", "?at=4"]]);

  const broken = await read(
    (request) => (request.query.at ? { status: 503 } : cursored(request)),
    CURSOR,
    {},
    { onError: { retries: 2, retryDelayMs: 0 } },
  );
  expect([broken.error, broken.urls.length]).toMatchObject([
    { status: 503, message: expect.stringMatching(/^Page 2: /) },
    4,
  ]);
});

test("a run that is suspended for a long Retry-After goes on at that page", async () => {
  const api = await ownUpstream((request) =>
    api.requests.length === 2 ? { status: 429, headers: { "retry-after": "10" } } : cursored(request),
  );
  const flow = webhook(
    { respond: "accepted" },
    step("list", "http", { url: api.url, paginate: CURSOR }, { onError: { retries: 1 } }),
  );
  const { id } = (await (await (await server.publish(flow)).call("{}")).json()).data;
  const statusOf = async () => (await server.api.runs.get(id)).status;
  await expect.poll(statusOf, PATIENTLY).toBe("waiting");
  await expect.poll(statusOf, { ...PATIENTLY, interval: 250 }).toBe("succeeded");
  expect([(await server.api.runs.get(id)).output, api.requests.map(({ query }) => query.at)]).toEqual([
    ALL,
    [undefined, "2", "2", "4"],
  ]);
});

test.each([
  ["more pages than allowed", cursored, { ...CURSOR, maxPages: 2 }, "the 2 that maxPages allows"],
  [
    "more numbered pages than allowed",
    ({ query }) => ({ json: [query.page] }),
    { type: "page", maxPages: 2 },
    "the 2 that maxPages allows",
  ],
  ["a slip in the items' path", cursored, { ...CURSOR, items: "rows" }, "no list at rows. It has one at data."],
  ["a slip in the cursor's path", cursored, { ...CURSOR, from: "next" }, "meta.next tells of more pages"],
  ["a cursor that the API ignores", cursored, { ...CURSOR, param: "other" }, "write body.other"],
  ["a number that the API ignores", () => ({ json: [1] }), { type: "page" }, "same as the page before"],
  [
    "a refusal with status 200",
    ({ query }) => (query.at ? { json: { ok: false } } : cursored({ query })),
    CURSOR,
    'Page 2: The answer has no list at data. It is: {"ok":false}',
  ],
  [
    "a link elsewhere",
    () => ({ json: [1], headers: { link: "<https://other.example/2>; rel=next" } }),
    { type: "link" },
    "headers go only to",
  ],
  ["no parameter", cursored, { ...CURSOR, param: "" }, "Name the parameter"],
])("%s fails the step", async (_name, handle, paginate, words) =>
  expect((await read(handle, paginate)).error.message).toContain(words),
);

test("a link gets back the key that was masked in it, from a secret or a connection", async () => {
  const KEY = "made-up-key-0001";
  const api = await ownUpstream(({ path, query: { at = 0, k } }) => ({
    json: {
      data: k === KEY && path === `/${KEY}/rows` && from(at),
      next: after(at) && `${path}?k=${k}&at=${after(at)}`,
    },
  }));
  await server.api.secrets.create({ name: "KEY", value: KEY, hosts: [api.host] });
  await server.api.connections.create({
    name: "keyed",
    baseUrl: `${api.url}/{token}?k={{secrets.KEY}}`,
    auth: { type: "path", token: KEY },
  });
  const paginate = { type: "url", items: "data", from: "next" };
  for (const config of [
    { url: `${api.url}/{{secrets.KEY}}/rows`, query: { k: "{{secrets.KEY}}" } },
    { connection: "keyed", url: "rows" },
  ]) {
    const { id, call } = await server.publish(webhook({}, step("list", "http", { ...config, paginate })));
    const answer = await call("{}");
    expect(await answer.json()).toEqual(ALL);
    const calls = await server.api.runs.calls(answer.headers.get("x-runnel-run-id"));
    expect(JSON.stringify(calls)).not.toContain(KEY);
    expect(await verdictsOf(id)).toEqual(["same"]);
  }
});

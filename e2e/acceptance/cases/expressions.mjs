import { replayNotices } from "../exchanges.mjs";
import { chain, check, equal, has, js, nonEmpty, setState, step, webhook } from "../kit.mjs";

const filled = (name, template, input, value) => ({
  name,
  flow: chain(setState("k", { v: template })),
  ctx: { input },
  expect: { state: { v: value } },
});
const refused = (name, template, input, message) => ({
  ...filled(name, template, input),
  expect: { status: "failed", error: { reason: "template", message: has(message) } },
});

export default ({ open }) => [
  filled("arithmetic keeps its type", "{{input.cents / 100}}", { cents: 250 }, 2.5),
  filled("an expression inside text", "Dear {{input.name.toUpperCase()}}", { name: "zoë" }, "Dear ZOË"),
  filled("braces inside an expression", "{{input.rows.map((r) => ({ a: { b: r } }))}}", { rows: [1] }, [
    { a: { b: 1 } },
  ]),
  filled("a dashed key is still a path", "{{input.x-id}}", { "x-id": 7 }, 7),
  filled("data is never evaluated", "{{input.text + ''}}", { text: "{{1 + 1}}" }, "{{1 + 1}}"),
  filled(
    "a date in an expression",
    "{{DateTime.fromISO(input.at).plus({ days: 1 })}}",
    { at: "2024-02-28T12:00" },
    "2024-02-29T12:00:00.000+00:00",
  ),
  refused("an expression that gives undefined", "{{input.rows.at(5)}}", { rows: [] }, "values.v"),
  refused("a subtraction with no spaces", "{{input.total-1}}", { total: 2 }, "{{input.total - 1}}"),
  {
    name: "an expression in a URL is encoded",
    flow: chain(step("h", "http", { url: `${open.url}/echo?q={{input.q.trim()}}` }), js("result = last_output.query")),
    ctx: { input: { q: " a&b=c " } },
    expect: { output: { q: "a&b=c" } },
  },
  {
    name: "an expression in a JSON body is escaped",
    flow: chain(
      step("h", "http", {
        method: "POST",
        url: `${open.url}/echo`,
        body: '{"a": "<{{input.q.replace("x", "y")}}>", "b": {{{ c: input.q.length }}}}',
      }),
      js("result = JSON.parse(last_output.text)"),
    ),
    ctx: { input: { q: 'x"' } },
    expect: { output: { a: '<y">', b: { c: 2 } } },
  },
  replayNotices(
    "replay: a changed expression, beside a time and an id",
    () => {
      const url = `${open.url}/echo?at={{$now}}&id={{crypto.randomUUID()}}&n={{input.n * 2}}`;
      return webhook(chain(step("h", "http", { url }), step("r", "respond", { body: "{{Math.random()}}" })));
    },
    ({ steps: [, { config }] }) => (config.url = config.url.replace("* 2", "* 3")),
  ),
  {
    name: "a retry sends the id that its expression gave",
    async play({ run }) {
      const bank = open.route((_call, count) => ({ status: count === 1 ? 503 : 200, json: {} }));
      const onError = { retries: 1, retryDelayMs: 0 };
      await run({ flow: chain(step("h", "http", { url: `${bank.url}/{{crypto.randomUUID()}}` }, { onError })) });
      equal(bank.calls[1].path, bank.calls[0].path, "the second path");
    },
  },
  {
    name: "a continued loop has the list that its expression gave",
    async play({ publish }) {
      const depot = open.route((_call, count) => ({ status: count === 2 ? 500 : 200, json: {} }));
      const steps = [step("ship", "http", { method: "POST", url: `${depot.url}/{{item}}` })];
      const each = step("each", "loop", { items: "{{[1, 2].map(() => Math.random())}}", body: { steps, edges: [] } });
      const { post } = await publish(webhook(chain(each), { dedupeKey: "{{input.id}}" }));
      check([await post('{"id":1}'), await post('{"id":1}')], [{ status: 500 }, { status: 200 }], "answers");
      const [first, second] = depot.calls.map(({ path }) => path);
      check(depot.calls, [{ path: first }, { path: second }, { path: second }], "calls");
    },
  },
  {
    name: "an expression cannot read a secret",
    async play({ data }) {
      const flow = chain(step("h", "http", { url: `${open.url}/echo?q={{secrets.UNREAD.slice(0, 5)}}` }));
      await data("POST", "/secrets", { name: "UNREAD", value: "a-made-up-value-12345", hosts: ["127.0.0.1"] });
      check(await data("POST", "/flows/validate", { flow }), { errors: nonEmpty }, "answer");
    },
  },
  {
    name: "an expression that does not parse blocks Publish",
    async play({ api, data }) {
      const flow = chain(setState("k", { fine: "{{1 + 1}}", v: "{{input.n +}}" }));
      const errors = [{ code: "SYNTAX_ERROR", step: "k", field: "values", message: has("{{input.n +}}") }];
      check(await data("POST", "/flows/validate", { flow }), { errors }, "answer");
      const { id } = await data("POST", "/flows", { flow });
      check(await api("POST", `/flows/${id}/publish`, {}), { text: has("SyntaxError") }, "answer");
      const tool = { name: "unparsed", type: "http", config: { url: `${open.url}/{{input.n +}}` } };
      check(await api("POST", "/tools", tool), { text: has("SyntaxError") }, "answer");
    },
  },
  {
    name: "expressions in a dedupe key and in an answer",
    async play({ publish, data, reached }) {
      const headers = { "content-type": "text/html" };
      const answer = step("r", "respond", { headers, body: "<b>{{input.id.toUpperCase()}}</b>" });
      const { post } = await publish(webhook(chain(answer), { dedupeKey: "{{input.id.toLowerCase()}}" }));
      const first = await post('{"id":"a<"}');
      const id = first.headers.get("x-runnel-run-id");
      await reached(id, "succeeded");
      const answers = [first, await post('{"id":"A<"}'), await post("{}")];
      check(answers, [{ text: "<b>A&lt;</b>" }, { json: { data: { duplicate: true } } }, { status: 400 }], "answers");
      equal((await data("GET", `/runs/${id}`)).answer.body, first.text, "the stored answer");
    },
  },
];

// Run order, the other kinds, templates, error handling and webhooks.
import {
  chain,
  check,
  constant,
  edges,
  equal,
  graph,
  has,
  js,
  named,
  nonEmpty,
  setState,
  step,
  webhook,
} from "../kit.mjs";

const broken = js("throw new Error('boom')");
const sized = graph(
  [
    step("big", "condition", { expression: "input.n > 10" }),
    constant("yes", "big"),
    constant("no", "small"),
    js("result = last_output"),
  ],
  "start>big",
  "big.true>yes",
  "big.false>no",
  "yes>s",
  "no>s",
);
const switched = graph(
  [
    step("size", "switch", {
      cases: [
        { port: "big", when: "input.n > 9" },
        { port: "some", when: "input.n > 0" },
      ],
    }),
    constant("a", "big"),
    constant("b", "some"),
    constant("c", "none"),
  ],
  "start>size",
  "size.big>a",
  "size.some>b",
  "size.otherwise>c",
);
const templated = (name, values, input, state) => ({
  name: `template: ${name}`,
  flow: chain(setState("keep", values)),
  ctx: { input },
  expect: { state },
});

export default ({ open, closed }) => {
  const http = (config, extra) => step("call", "http", { url: `${open.url}/echo`, ...config }, extra);
  return [
    {
      name: "the true branch",
      flow: sized,
      ctx: { input: { n: 11 } },
      expect: { output: "big", steps: { no: { status: "skipped" } } },
    },
    { name: "the false branch", flow: sized, ctx: { input: { n: 1 } }, expect: { output: "small" } },
    ...Object.entries({ big: 50, some: 5, none: 0 }).map(([output, n]) => ({
      name: `switch on ${n}`,
      flow: switched,
      ctx: { input: { n } },
      expect: { output },
    })),
    {
      name: "a join waits and runs once",
      async play({ run }) {
        const steps = [
          constant("a", 1),
          constant("b", 2),
          named("c", js("await sleep(50); result = 3")),
          http({ method: "POST", url: `${open.url}/join`, body: "{{last_output}}" }),
        ];
        const { output } = await run({ flow: graph(steps, "start>a", "start>b", "b>c", "a>call", "c>call") });
        equal([JSON.parse(output.text), open.hits("/join")], [{ a: 1, c: 3 }, 1]);
      },
    },
    {
      name: "a step sees only its ancestors",
      flow: graph(
        [setState("keep", { x: 1 }), named("wait", js("await sleep(50)")), js("result = [state, 'keep' in steps]")],
        "start>keep",
        "start>wait",
        "wait>s",
      ),
      expect: { steps: { s: { output: [{}, false] } } },
    },
    {
      name: "JSONata",
      flow: chain(step("e", "expression", { expression: "$sum(xs.n) + $input.xs[0].n" })),
      ctx: { input: { xs: [{ n: 1 }, { n: 2 }] } },
      expect: { output: 4 },
    },
    {
      name: "a loop over items keeps their order",
      flow: chain(
        step("each", "loop", {
          items: "{{input.xs}}",
          concurrency: 3,
          body: { steps: [js("await sleep(item * 10); result = [index, last_output]")], edges: [] },
        }),
      ),
      ctx: { input: { xs: [3, 1, 2] } },
      expect: {
        output: [
          [0, 3],
          [1, 1],
          [2, 2],
        ],
      },
    },
    {
      name: "a while loop pages through an API",
      flow: chain(
        setState("first", { page: 1 }),
        step("pages", "loop", {
          while: "state.page !== null",
          body: {
            steps: [
              http({ url: `${open.url}/pages?page={{state.page}}` }),
              setState("turn", { page: "{{call.next}}" }),
              js("result = last_output.rows"),
            ],
            edges: edges("call>turn", "turn>s"),
          },
        }),
      ),
      expect: {
        output: [
          [10, 11],
          [20, 21],
          [30, 31],
        ],
      },
    },

    templated(
      "types and text",
      { whole: "{{input.o}}", text: "got {{input.o}}", sum: "{{input.n}}+1" },
      { o: { ok: true }, n: 1 },
      { whole: { ok: true }, text: 'got {"ok":true}', sum: "1+1" },
    ),
    templated(
      "values are not expanded again",
      { t: "Price: {{input.p}}" },
      { p: "$$5 $& {{input.q}}", q: "no" },
      { t: "Price: $$5 $& {{input.q}}" },
    ),
    templated(
      "fallbacks and odd keys",
      { a: '{{input.constructor ?? "none"}}', b: '{{input["a b"][1]}}' },
      { "a b": [1, 2] },
      { a: "none", b: 2 },
    ),
    {
      name: "template: a missing path is named",
      flow: chain(setState("keep", { a: "{{input.nope.x}}" })),
      expect: { status: "failed", error: { message: has("input.nope") } },
    },
    {
      name: "template: the other spellings of a step's output",
      flow: chain(
        constant("sum", { n: 4 }),
        setState("keep", { a: "{{sum.response.data.n}}", b: "{{sum.body.n}}", c: "{{steps.sum.n}}" }),
      ),
      expect: { state: { a: 4, b: 4, c: 4 } },
    },
    {
      name: "http: values stay data",
      async play({ run }) {
        const input = { note: '12" pipe\nC:\\x', xs: ["p"], q: "a&b=c #d" };
        const flow = chain(
          http({
            method: "POST",
            url: `${open.url}/echo?q={{input.q}}`,
            body: '{"msg":"Re: {{input.note}}","o":{"xs":{{input.xs}}}}',
          }),
        );
        const { output } = await run({ flow, ctx: { input } });
        equal(
          [output.query, JSON.parse(output.text)],
          [{ q: input.q }, { msg: `Re: ${input.note}`, o: { xs: ["p"] } }],
        );
      },
    },
    {
      name: "http: 404 fails",
      flow: chain(http({ url: `${open.url}/missing` })),
      expect: { status: "failed", error: { message: has("404") } },
    },
    {
      name: "http: the full response",
      flow: chain(
        http({ url: `${open.url}/missing`, fullResponse: true }),
        js("result = [last_output.status, last_output.body]"),
      ),
      expect: { output: [404, { problem: "gone" }] },
    },
    {
      name: "http: a private address stays closed",
      async play({ run }) {
        await run({ flow: chain(http({ url: closed.url })), expect: { status: "failed" } });
        check(closed.hits(), 0, "requests that got through");
      },
    },

    {
      name: "continue with a default",
      flow: chain(named("a", broken, { onError: { action: "continue", default: [] } }), js("result = last_output")),
      expect: { output: [], steps: { a: { status: "failed" } } },
    },
    {
      name: "retries",
      flow: chain(http({ url: `${open.url}/flaky` }, { onError: { retries: 3, retryDelayMs: 5 } })),
      expect: { steps: { call: { status: "succeeded", attempts: 3 } } },
    },
    {
      name: "fallbacks in order",
      flow: chain(
        named("s", broken, {
          onError: {
            action: "fallbacks",
            fallbacks: [{ config: { code: "throw 2" } }, { config: { code: "result = 'second'" } }, { value: "third" }],
          },
        }),
      ),
      expect: { output: "second", steps: { s: { status: "succeeded", warnings: nonEmpty } } },
    },
    {
      name: "the error port",
      flow: graph(
        [
          named("a", js("for (;;);", { timeoutMs: 150 })),
          constant("fine", 1),
          js("result = [last_output.code, typeof last_output.message, typeof last_output.stack]"),
        ],
        "start>a",
        "a>fine",
        "a.error>s",
      ),
      expect: { output: ["TIMEOUT", "string", "string"], steps: { fine: { status: "skipped" } } },
    },
    {
      name: "a cycle is refused",
      async play({ api }) {
        const flow = graph([constant("a", 1), constant("b", 1)], "start>a", "a>b", "b>a");
        check(await api("POST", "/runs", { flow }), { status: 400 }, "reply");
      },
    },

    {
      name: "webhook bodies as people send them",
      async play({ publish }) {
        const { post } = await publish(webhook(chain(js("result = { body: event.body, q: event.query }"))));
        equal((await post('\uFEFF{"sku":"k9"}', undefined, "?a=1")).json, { body: { sku: "k9" }, q: { a: "1" } });
        equal((await post("city=S%C3%A3o+Paulo&t=a&t=b", "application/x-www-form-urlencoded")).json.body, {
          city: "São Paulo",
          t: ["a", "b"],
        });
        equal((await post("")).json.body, {});
        equal((await post('{"a":')).status, 400);
      },
    },
    {
      name: "a webhook runs the published version and leaves history",
      async play({ publish, data, api }) {
        const { id, post } = await publish(
          webhook(chain(constant("a", "old"), step("say", "respond", { status: 201, body: { said: "{{a}}" } }))),
        );
        const { revision } = await data("GET", `/flows/${id}`);
        const flow = webhook(chain(constant("a", "new")));
        await data("PUT", `/flows/${id}`, { flow, revision });
        check(await post("{}"), { status: 201, json: { said: "old" } }, "reply");
        check(await api("PUT", `/flows/${id}`, { flow, revision }), { status: 409 }, "stale save");
        equal((await data("GET", `/runs?flowId=${id}`)).length, 1, "runs");
      },
    },
    {
      name: "test with last run",
      async play({ data }) {
        const { id } = await data("POST", "/flows", {
          flow: chain(named("a", js("result = Math.random()")), js("result = [last_output, input.n]")),
        });
        const first = await data("POST", "/runs", { flowId: id, ctx: { input: { n: 3 } } });
        equal((await data("POST", "/runs", { flowId: id, mode: "last-run", step: "s" })).output, [
          first.steps.a.output,
          3,
        ]);
      },
    },
  ];
};

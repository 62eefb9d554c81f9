import { chain, check, constant, equal, graph, has, js, postJson, step, until, webhook } from "../kit.mjs";

const DAY_MS = 86_400_000;
const sendLink = (inbox, key) =>
  step("tell", "http", { method: "POST", url: inbox.url, body: { link: `{{$links.${key}}}` } });
const linkIn = async (inbox) => JSON.parse((await until(() => inbox.calls[0], "link")).text).link;

export default ({ open }) => [
  {
    name: "a short wait passes its input on",
    flow: chain(constant("a", 7), step("w", "wait", { delayMs: 300 })),
    expect: { output: 7, durationMs: (ms) => ms >= 300 },
  },
  {
    name: "a long wait answers 202, and can be cancelled",
    async play({ publish, data, reached }) {
      const { status, json } = await (
        await publish(webhook(chain(step("w", "wait", { delayMs: 3 * DAY_MS }))))
      ).post("{}");
      equal(status, 202, "status");
      await reached(json.data.id, "waiting");
      await data("POST", `/runs/${json.data.id}/cancel`, {});
      await reached(json.data.id, "cancelled");
    },
  },
  {
    name: "an approval: GET changes nothing, and one of five answers counts",
    async play({ run, data, reached }) {
      const [inbox, bank] = [open.route(), open.route()];
      const steps = [
        sendLink(inbox, "ok"),
        step("ok", "approval", { title: "Pay <b>5</b>?", timeoutMs: DAY_MS }),
        step("pay", "http", { url: bank.url }),
      ];
      const { id } = await run({
        flow: graph(steps, "start>tell", "tell>ok", "ok.approved>pay"),
        expect: { status: "waiting" },
      });
      const link = await linkIn(inbox);
      check(await (await fetch(link)).text(), has("Pay &lt;b&gt;5"), "page");
      equal((await data("GET", `/runs/${id}`)).status, "waiting");
      const answers = await Promise.all(Array.from({ length: 5 }, () => postJson(link, { approved: true })));
      equal(answers.map(({ status }) => status).sort(), [200, 409, 409, 409, 409], "answers");
      await reached(id, "succeeded");
      equal([inbox.calls.length, bank.calls.length], [1, 1], "calls");
    },
  },
  {
    name: "a callback that comes early is kept",
    async play({ data, reached }) {
      const service = open.route(async ({ text }) => void (await postJson(JSON.parse(text).link, { done: 4 })));
      const { id } = await data("POST", "/runs", {
        flow: chain(sendLink(service, "back"), step("back", "callback", { timeoutMs: DAY_MS })),
        wait: false,
      });
      check(await reached(id, "succeeded", "failed"), { output: { done: 4 } });
    },
  },
  {
    name: "a callback times out",
    async play({ data, reached }) {
      const { id } = await data("POST", "/runs", {
        flow: graph(
          [step("back", "callback", { timeoutMs: 1000 }), constant("late", "late")],
          "start>back",
          "back.timeout>late",
        ),
        wait: false,
      });
      check(await reached(id, "succeeded", "failed"), { output: "late" });
    },
  },
  {
    name: "a sub-flow has a run of its own, on its live version",
    async play({ publish, data }) {
      const child = await publish(chain(js("result = input.n * 2")));
      const { post } = await publish(
        webhook(chain(step("f", "flow", { flowId: child.id, input: { n: "{{input.n}}" } }))),
      );
      const first = await post('{"n":4}');
      equal(first.json, 8);
      check(
        await data("GET", `/runs?flowId=${child.id}`),
        [{ parentRunId: first.headers.get("x-runnel-run-id") }],
        "runs",
      );
      await data("PUT", `/flows/${child.id}`, {
        flow: chain(js("result = input.n * 3")),
        revision: (await data("GET", `/flows/${child.id}`)).revision,
      });
      await data("POST", `/flows/${child.id}/publish`, {});
      equal((await post('{"n":4}')).json, 12);
    },
  },
];

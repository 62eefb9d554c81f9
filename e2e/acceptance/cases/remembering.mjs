import { chain, check, equal, js, named, py, setState, step, webhook } from "../kit.mjs";

export default ({ open }) => [
  {
    name: "append",
    flow: chain(setState("a", { all: [1] }), step("b", "set-state", { append: { all: "{{input.rows}}" } })),
    ctx: { input: { rows: [2, 3] } },
    expect: { state: { all: [1, 2, 3] } },
  },
  {
    name: "new items count as seen only when the run succeeds",
    async play({ publish }) {
      const { post } = await publish(
        webhook(
          chain(
            step("n", "new-items", { items: "{{input.rows}}", key: "id", first: "all" }),
            js("if (input.fail) throw new Error('no')\nresult = last_output.map((row) => row.id)"),
          ),
        ),
      );
      const offer = (ids, fail) => post(JSON.stringify({ rows: ids.map((id) => ({ id })), fail }));
      equal((await offer([1, 2])).json, [1, 2]);
      equal((await offer([2, 3], true)).status, 500);
      equal((await offer([1, 2, 3, 4])).json, [3, 4]);
    },
  },
  {
    name: "the store is atomic, and a test run leaves it alone",
    async play({ publish, data }) {
      const { id, post } = await publish(webhook(chain(py("from runnel import store\nresult = store.increment('n')"))));
      const counts = await Promise.all(Array.from({ length: 6 }, async () => (await post("{}")).json));
      equal(counts.sort(), [1, 2, 3, 4, 5, 6]);
      equal((await data("POST", "/runs", { flowId: id })).output, 7);
      equal((await post("{}")).json, 7);
    },
  },
  {
    name: "get and then update loses no update in silence",
    async play({ publish, data }) {
      await data("POST", "/collections", { name: "tally" });
      const { id } = await data("POST", "/collections/tally/records", { n: 0 });
      const { post } = await publish(
        webhook(
          chain(
            js(
              `const { n } = await collections.get("tally", "${id}")\nawait sleep(300)\nawait collections.update("tally", "${id}", { n: n + 1 })`,
              { style: "script" },
            ),
          ),
        ),
      );
      const done = (await Promise.all(Array.from({ length: 6 }, () => post("{}")))).filter(
        ({ status }) => status === 200,
      ).length;
      equal([done > 0, (await data("GET", `/collections/tally/records/${id}`)).n], [true, done], "counter");
    },
  },
  {
    name: "a retry goes on from the pass that failed",
    async play({ publish, data }) {
      const api = open.route((_call, count) => ({ status: count === 2 ? 500 : 200, json: count }));
      const body = { steps: [step("h", "http", { url: `${api.url}?n={{item}}` })], edges: [] };
      const { id, post } = await publish(webhook(chain(step("each", "loop", { items: [1, 2, 3], body }))));
      const failed = (await post('{"order":"A-90417"}')).headers.get("x-runnel-run-id");
      await post('{"order":"B-1"}').then(() => api.calls.splice(2));
      check(await data("POST", `/runs/${failed}/retry`, { version: "same" }), { status: "succeeded", retryOf: failed });
      equal(
        api.calls.map(({ query }) => query.n),
        ["1", "2", "2", "3"],
        "calls",
      );
      equal(
        (await data("GET", `/runs?flowId=${id}&status=failed&search=A-90417`)).map((run) => run.id),
        [failed],
        "found",
      );
      equal(await data("GET", `/runs?flowId=${id}&search=Z-55555`), [], "found");
    },
  },
  {
    name: "retryOn leaves a 404 alone",
    flow: chain(
      named("h", step("h", "http", { url: `${open.url}/missing` }, { onError: { retries: 3, retryOn: [429, 503] } })),
    ),
    expect: { status: "failed", steps: { h: { attempts: 1 } } },
  },
];

import { chain, check, equal, js, py, step, webhook } from "../kit.mjs";

export default () => [
  {
    name: "an earlier version goes live again with its own saved script",
    async play({ data, publish }) {
      const script = await data("POST", "/automate/scripts", { name: "Gross", code: "return $data.net * 2" });
      const { id, post } = await publish(webhook(chain(js(undefined, { scriptId: script.id }))));
      await data("PATCH", `/automate/scripts/${script.id}`, { code: "return $data.net * 20" });
      await data("POST", `/flows/${id}/publish`, {});
      equal((await post('{"net":5}')).json, 100);
      await data("POST", `/flows/${id}/versions/1/publish`, {});
      equal((await post('{"net":5}')).json, 10);
    },
  },
  {
    name: "Publish refuses what cannot be parsed",
    async play({ data, api }) {
      const statuses = [];
      for (const broken of [
        js("result = { a: 1 b: 2 }"),
        py("result = (1"),
        step("c", "condition", { expression: "input.total >" }),
        step("e", "expression", { expression: "$sum((" }),
      ]) {
        statuses.push(
          (await api("POST", `/flows/${(await data("POST", "/flows", { flow: chain(broken) })).id}/publish`, {}))
            .status,
        );
      }
      equal(statuses, [400, 400, 400, 400], "statuses");
    },
  },
  {
    name: "a failure flow says who uses it",
    async play({ publish, data }) {
      const alert = await publish(chain(js("result = 1")));
      const { id } = await publish({ ...webhook(chain(js("result = 1"))), onFailure: alert.id });
      check(await data("GET", `/flows/${alert.id}/used-by`), [{ id }], "users");
    },
  },
];

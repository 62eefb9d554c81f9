// Work that a script leaves when it has its value.
import { between, chain, equal, gives, js } from "../kit.mjs";

export default ({ open }) => [
  {
    name: "writes that a script did not await still happen",
    async play({ data, run }) {
      await data("POST", "/collections", { name: "unawaited" });
      const code =
        "[1, 2, 3].forEach(async (n) => { await fetch(input.url); await collections.create('unawaited', { n }) })\nresult = 'done'";
      await run(
        gives("", js(code, { collections: ["unawaited"], networkAccess: "on" }), { url: `${open.url}/echo` }, "done"),
      );
      equal((await data("GET", "/collections/unawaited/count")).count, 3, "records");
    },
  },
  {
    name: "a failed write that nothing awaits fails the step",
    flow: chain(js("collections.create('absent', { n: 1 })\nresult = 'done'", { collections: ["other"] })),
    expect: { status: "failed" },
  },
  gives(
    "sleep waits as long as it is told",
    js("const began = Date.now()\nawait sleep(5600)\nresult = Date.now() - began"),
    {},
    between(5590, 9000),
  ),
  {
    name: "a list with no limit is whole",
    async play({ data, run }) {
      await data("POST", "/collections", { name: "whole", unique: ["n"] });
      const code =
        "await collections.upsert('whole', Array.from({ length: 150 }, (_, n) => ({ n })))\nresult = (await collections.list('whole')).length";
      await run(gives("", js(code, { collections: ["whole"] }), {}, 150));
    },
  },
];

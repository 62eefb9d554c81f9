// The `runnel` module.
import { equal, fails, gives, has, js, py } from "../kit.mjs";

const on = { networkAccess: "on" };

export default ({ open, closed }) => [
  gives(
    "Python fetches",
    py(
      "from runnel import fetch\nreply = fetch(input['url'], method='POST', params={'a': 1}, json={'b': 2})\nresult = [reply.status, reply.json()['query'], reply.json()['method']]",
      on,
    ),
    { url: `${open.url}/echo` },
    [200, { a: "1" }, "POST"],
  ),
  gives(
    "urllib works",
    py("import json, urllib.request\nresult = json.load(urllib.request.urlopen(input['url']))['rows']", on),
    { url: `${open.url}/pages?page=1` },
    [10, 11],
  ),
  fails(
    "Python with the network off",
    py("from runnel import fetch\nresult = fetch(input['url']).status"),
    { message: has("127.0.0.1") },
    { url: `${open.url}/echo` },
  ),
  {
    name: "Python obeys the address rule",
    async play({ run }) {
      await run(
        fails(
          "",
          py("from runnel import fetch\nresult = fetch(input['url']).text", on),
          { message: has("127.0.0.1") },
          { url: closed.url },
        ),
      );
      equal(closed.hits(), 0, "requests that arrived");
    },
  },
  {
    name: "collections and tools, in both languages",
    async play({ data, run }) {
      await data("POST", "/collections", { name: "stock", unique: ["sku"] });
      const { id } = await data("POST", "/automate/scripts", { name: "Triple", code: "return $data.n * 3" });
      await data("POST", "/tools", { name: "triple", type: "script", scriptId: id });
      const grants = { collections: ["stock"], tools: ["triple"] };
      const python =
        "from runnel import collections, tools\ncollections.upsert('stock', [{'sku': 'a', 'n': tools.triple({'n': 2})}])\nresult = collections.list('stock', {'sku': 'a'})[0]['n']";
      await run(gives("", py(python, grants), {}, 6));
      await run(
        gives(
          "",
          js(
            "import { collections, tools } from 'runnel'\nresult = await tools.triple((await collections.list('stock'))[0])",
            grants,
          ),
          {},
          18,
        ),
      );
      await run(
        fails("", py("from runnel import collections\nresult = collections.list('stock')"), { message: has("stock") }),
      );
      const notANumber = "from runnel import collections\ncollections.list('stock', {'n': {'$in': [float('nan')]}})";
      await run(fails("", py(notANumber, grants), { message: has("is nan") }));
    },
  },
];

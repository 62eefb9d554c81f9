// Access, secrets, collections, saved scripts and tools.
import { createHmac } from "node:crypto";
import { chain, check, equal, gives, has, js, nonEmpty, step, webhook } from "../kit.mjs";

const script = (code, config) => js(code, { style: "script", ...config });

export default ({ open }) => [
  {
    name: "no token, no entry",
    async play({ send }) {
      const body = JSON.stringify({ flow: chain(js("result = 1")) });
      check(
        await send("/api/v1/runs", { method: "POST", headers: { "content-type": "application/json" }, body }),
        { status: 401 },
        "run",
      );
      check(await send("/api/v1/flows", { headers: { authorization: "Bearer wrong" } }), { status: 401 }, "list");
    },
  },
  gives("$user", script("return Object.keys($user).sort()"), {}, ["email", "id", "name", "projectId", "role"]),
  {
    name: "a secret reaches the API and nothing else",
    async play({ data, run }) {
      const value = "s3cret-value-123";
      await data("POST", "/secrets", { name: "SHOP_KEY", value, hosts: ["127.0.0.1"] });
      const call = step("call", "http", { url: `${open.url}/echo`, headers: { "x-token": "{{secrets.SHOP_KEY}}" } });
      const record = await run({
        flow: chain(
          call,
          js("result = [last_output.tokenLength, last_output.token.includes('value-' + 123), typeof secrets]"),
        ),
        expect: { output: [value.length, false, "undefined"] },
      });
      const shown = [record, await data("GET", `/runs/${record.id}`), await data("GET", "/secrets")];
      equal(
        shown.map((one) => JSON.stringify(one).includes(value)),
        [false, false, false],
        "secret shown",
      );
    },
  },
  {
    name: "a secret goes only to its hosts",
    async play({ data, run }) {
      await data("POST", "/secrets", { name: "OTHER_KEY", value: "other-value-456", hosts: ["api.shop.test"] });
      const call = step("call", "http", {
        url: `${open.url}/wrong-host`,
        headers: { "x-token": "{{secrets.OTHER_KEY}}" },
      });
      await run({ flow: chain(call), expect: { status: "failed", error: { message: has("OTHER_KEY") } } });
      equal(open.hits("/wrong-host"), 0, "requests sent");
    },
  },
  {
    name: "a viewer reads and does not run",
    async play({ data, send }) {
      const { token } = await data("POST", "/tokens", { name: "look", role: "viewer" });
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      check(await send("/api/v1/flows", { headers }), { status: 200 }, "list");
      check(
        await send("/api/v1/runs", {
          method: "POST",
          headers,
          body: JSON.stringify({ flow: chain(js("result = 1")) }),
        }),
        { status: 403 },
        "run",
      );
    },
  },
  {
    name: "a signed webhook",
    async play({ data, publish, send }) {
      await data("POST", "/secrets", { name: "SIGNING", value: "signing-key-789", hosts: [] });
      const auth = {
        type: "hmac",
        secret: "SIGNING",
        header: "x-signature",
        algorithm: "sha256",
        encoding: "hex",
        prefix: "sha256=",
      };
      const { id, webhookPath } = await publish(webhook(chain(js("result = input.n")), { auth }));
      const signed = '{ "n":  1 }';
      const headers = {
        "content-type": "application/json",
        "x-signature": `sha256=${createHmac("sha256", "signing-key-789").update(signed).digest("hex")}`,
      };
      check(await send(webhookPath, { method: "POST", headers, body: signed }), { status: 200, json: 1 }, "signed");
      check(await send(webhookPath, { method: "POST", headers, body: '{"n":2}' }), { status: 401 }, "altered");
      equal((await data("GET", `/runs?flowId=${id}`)).length, 1, "runs");
    },
  },
  {
    name: "Run As public gets only what the rules give",
    async play({ data, publish }) {
      await data("POST", "/collections", { name: "inbox", rules: { public: { create: "all" } } });
      const code = `
        const tried = (call) => call.then(() => "done", () => "refused")
        const { id } = await collections.create("inbox", { text: "hi" })
        return [$user.role, await tried(collections.get("inbox", id)), await tried(collections.delete("inbox", id))]`;
      const { post } = await publish({ ...webhook(chain(script(code))), runAs: "public" });
      equal((await post("{}")).json, ["public", "refused", "refused"]);
      equal((await data("GET", "/collections/inbox/records")).length, 1, "records");
    },
  },
  {
    name: "collections from a script",
    async play({ data, run }) {
      await data("POST", "/collections", { name: "pens" });
      const code = `
        const pen = await collections.create("pens", { colour: "red", n: 1 })
        await collections.update("pens", pen.id, { n: 2 })
        const { colour, n } = await collections.get("pens", pen.id)
        await collections.delete("pens", pen.id)
        return [colour, n, await collections.get("pens", pen.id).then(() => "found", () => "thrown")]`;
      await run({
        flow: chain(script(code)),
        expect: { output: ["red", 2, "thrown"], steps: { s: { stats: { dbQueryCount: 5 } } } },
      });
    },
  },
  {
    name: "list is cut at 100, says so, and pages",
    async play({ data, run }) {
      await data("POST", "/collections", { name: "rows" });
      for (let n = 0; n < 130; n++) await data("POST", "/collections/rows/records", { n, odd: n % 2 === 1 });
      await run({
        flow: chain(script("return (await collections.list('rows', {})).length")),
        expect: { output: 100, steps: { s: { warnings: nonEmpty } } },
      });
      await run(
        gives(
          "",
          script("return (await collections.list('rows', { odd: true }, { limit: 2, offset: 60 })).map((r) => r.n)"),
          {},
          [121, 123],
        ),
      );
      await run(gives("", script("return (await collections.list('rows', { n: { $gte: 128 } })).length"), {}, 2));
    },
  },
  {
    name: "a saved script: defaults, test, step and tool",
    async play({ data, run }) {
      const saved = await data("POST", "/automate/scripts", {
        name: "Double",
        code: "log('n is', $data.n)\nreturn $data.n * 2",
      });
      check(saved, { description: "", max_cpu_ms: 5000, max_memory_mb: 128, allowed_hosts: [] }, "script");
      check(
        await data("POST", `/automate/scripts/${saved.id}/test`, { n: 4 }),
        { output: 8, logs: ["n is 4"], stats: { fetchCount: 0 } },
        "test",
      );
      await run(gives("", js(undefined, { scriptId: saved.id }), { n: 5 }, 10));
      await data("POST", "/tools", { name: "double-it", type: "script", scriptId: saved.id });
      await run(gives("", js("result = await double_it({ n: 6 })", { tools: ["double-it"] }), {}, 12));
      await run(gives("", js("result = typeof double_it"), {}, "undefined"));
      const { warnings } = await data("POST", "/flows/validate", {
        flow: chain(js("1", { tools: ["double-it"], runtime: "container" })),
      });
      check(warnings.map((w) => w.code).join(), has("TRANSFORM_POOL_TOOLS_ON_CONTAINER_PROVIDER"), "warnings");
    },
  },
];

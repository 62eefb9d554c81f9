import { chain, equal, js, step, webhook } from "../kit.mjs";

export default ({ open }) => [
  {
    name: "a secret that a run never sent leaves its data alone",
    async play({ data, run }) {
      await data("POST", "/secrets", { name: "STAGE", value: "production", hosts: ["other.example"] });
      const api = open.route(() => ({ json: { line: "production" } }));
      await run({
        flow: chain(
          step("a", "http", { url: api.url }),
          step("b", "http", { method: "POST", url: api.url, body: "{{last_output}}" }),
        ),
      });
      equal(api.calls[1].text, '{"line":"production"}');
    },
  },
  {
    name: "a key after a scheme, or as the user, is hidden",
    async play({ data, api }) {
      const { url } = open.route(({ headers }) => ({
        status: 401,
        json: { error: `Invalid key: ${headers.authorization.slice(6)}` },
      }));
      await data("POST", "/connections", {
        name: "scheme",
        baseUrl: url,
        auth: { type: "header", name: "Authorization", value: "Token made-up-key-0001" },
      });
      await data("POST", "/connections", {
        name: "asuser",
        baseUrl: url,
        auth: { type: "basic", user: "made-up-key-0002", password: "" },
      });
      const shown = [
        await api("POST", "/runs", { flow: chain(step("h", "http", { connection: "scheme", url: "a" })) }),
        await api("GET", "/connections"),
      ];
      equal(
        shown.map(({ text }) => text.includes("made-up-key")),
        [false, false],
        "shown",
      );
    },
  },
  {
    name: "a one-letter password leaves data alone",
    async play({ data, run }) {
      const ticket = { subject: "Fix tax export", next_page: 2 };
      await data("POST", "/connections", {
        name: "desk",
        baseUrl: open.route(() => ({ json: ticket })).url,
        auth: { type: "basic", user: "key-0123456789", password: "X" },
      });
      await run({ flow: chain(step("h", "http", { connection: "desk", url: "tickets" })), expect: { output: ticket } });
    },
  },
  {
    name: "a secret can be the user of Basic authentication",
    async play({ data, run }) {
      const api = open.route();
      await data("POST", "/secrets", { name: "AS_USER", value: "sk-as-the-user-name", hosts: ["127.0.0.1"] });
      await data("POST", "/connections", {
        name: "pay",
        baseUrl: api.url,
        auth: { type: "basic", user: "{{secrets.AS_USER}}", password: "" },
      });
      await run({ flow: chain(step("h", "http", { connection: "pay", url: "charges" })) });
      equal(api.calls[0].headers.authorization, `Basic ${btoa("sk-as-the-user-name:")}`);
    },
  },
  {
    name: "a caller's credentials reach the script, and not the history",
    async play({ publish, send, api }) {
      const { webhookPath } = await publish(webhook(chain(js("result = event.headers.authorization.length"))));
      const { json, headers } = await send(webhookPath, {
        method: "POST",
        headers: { authorization: "Bearer callers-own-token", cookie: "sid=callers-own-session" },
      });
      equal(
        [json, (await api("GET", `/runs/${headers.get("x-runnel-run-id")}`)).text.includes("callers-own")],
        [24, false],
        "output, and shown",
      );
    },
  },
];

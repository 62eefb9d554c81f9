// Calls to webhooks, and schedules.
import { cleaned, flagged, hex, MULTIPART, part, posted, scheduled } from "../exchanges.mjs";
import { chain, check, equal, has, js, latin1, setState, step, utf16, webhook } from "../kit.mjs";

const PNG = hex("89504e470d0a1a0a00ff80fe");

export default ({ open }) => [
  {
    name: "a delivery that failed is handled when it is sent again",
    async play({ publish }) {
      const [bank, depot] = [
        open.route(),
        open.route((_call, count) => ({ status: count === 1 ? 500 : 200, json: "shipped" })),
      ];
      const flow = chain(
        step("charge", "http", { method: "POST", url: bank.url }),
        step("ship", "http", { method: "POST", url: depot.url }),
      );
      const { post } = await publish(webhook(flow, { dedupeKey: "{{input.id}}" }));
      const answers = [await post('{"id":1}'), await post('{"id":1}'), await post('{"id":1}')];
      check(answers, [{ status: 500 }, { json: "shipped" }, { json: { data: { duplicate: true } } }], "answers");
      equal([bank.calls.length, depot.calls.length], [1, 2], "calls");
    },
  },
  posted(
    "a multipart field in windows-1251",
    MULTIPART,
    part('name="t"\r\nContent-Type: text/plain; charset=windows-1251', hex("cfe8f0")),
    { t: "Пир" },
  ),
  posted(
    "a multipart field in windows-1252",
    MULTIPART,
    part('name="t"\r\nContent-Type: text/plain; charset=windows-1252', hex("352080")),
    { t: "5 €" },
  ),
  {
    name: "Respond with a Cyrillic file name",
    async play({ publish }) {
      const { post } = await publish(
        webhook(
          chain(
            step("r", "respond", {
              bodyType: "text",
              body: "x",
              headers: { "content-disposition": 'attachment; filename="{{input.n}}"' },
            }),
          ),
        ),
      );
      const { status, headers } = await post('{"n":"отчёт.csv"}');
      equal(status, 200, "status");
      check(headers.get("content-disposition"), has(encodeURIComponent("отчёт.csv")), "name");
    },
  },
  {
    name: "HEAD on a GET webhook",
    async play({ publish, send }) {
      const { webhookPath } = await publish(webhook(chain(js("result = 1")), { methods: ["GET"] }));
      equal((await send(webhookPath, { method: "HEAD" })).status, 200, "status");
    },
  },
  {
    name: "a page of an allowed origin calls a guarded webhook",
    async play({ data, publish, send }) {
      const origin = "https://shop.example";
      await data("POST", "/secrets", { name: "PAGE", value: "a-made-up-value-12345", hosts: [] });
      const { id, webhookPath } = await publish(
        webhook(chain(js("result = 1")), { allowedOrigins: [origin], auth: { type: "bearer", secret: "PAGE" } }),
      );
      const ask = (from) =>
        send(webhookPath, {
          method: "OPTIONS",
          headers: {
            origin: from,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization",
          },
        });
      const allowed = async (answer) => (await answer).headers.get("access-control-allow-origin");
      equal([await allowed(ask(origin)), await allowed(ask("https://other.example"))], [origin, null], "preflights");
      equal(await data("GET", `/runs?flowId=${id}`), [], "runs");
      equal(
        await allowed(
          send(webhookPath, { method: "POST", headers: { origin, authorization: "Bearer a-made-up-value-12345" } }),
        ),
        origin,
      );
    },
  },
  {
    name: "a header's name in a template, in any case",
    flow: chain(setState("k", { v: "{{event.headers.Content-Type}}" })),
    ctx: { event: { headers: { "content-type": "a/b" } } },
    expect: { state: { v: "a/b" } },
  },
  {
    name: "a multipart image with no file name keeps its bytes",
    async play({ publish }) {
      const { post } = await publish(webhook(chain(js("result = event.body.shot"))));
      check(
        (await post(part('name="shot"\r\nContent-Type: image/png', PNG), MULTIPART)).json,
        { base64: PNG.toString("base64") },
        "part",
      );
    },
  },
  scheduled("cron with a start and a step", "0/15 * * * *", (at) => at.getUTCMinutes() % 15 === 0),
  flagged(
    "state set in a loop over items, and read after it",
    chain(
      step("each", "loop", {
        items: ["a"],
        body: { steps: [step("note", "set-state", { values: { last: "{{item}}" } })], edges: [] },
      }),
      js("result = state.last"),
    ),
  ),
  flagged("*/45 is not every 45 minutes", webhook(chain(js("result = 1")), { type: "schedule", cron: "*/45 * * * *" })),
  cleaned("the example keeps rows that have no email", "Name,Email\nOld Mill,\nNorth Yard,\nQuay,\n", [
    "Old Mill,",
    "North Yard,",
    "Quay,",
  ]),
  cleaned("the example keeps two columns of one name", "Email,Phone,Phone\na@x.example,111,222\n", [
    "a@x.example,111,222",
  ]),
  cleaned("the example skips a title, and leaves a decimal comma", "Debts\n\nEmail;Sum\na@x.example;-12,00\n", [
    'a@x.example,"-12,00"',
  ]),
  cleaned("the example leaves a negative number", "Email,Balance\na@x.example,-12.50\n", ["a@x.example,-12.50"]),
  cleaned("the example reads Windows-1252", latin1("Name,Email\r\nCafé Nord,a@x.example\r\n"), [
    "Café Nord,a@x.example",
  ]),
  cleaned("the example reads UTF-16 with tabs", utf16("Name\tEmail\r\nÉ\ta@x.example\r\n"), ["É,a@x.example"]),
  cleaned("the example skips sep=, and keeps a cell with no column", "sep=;\nEmail;A\na@x.example;1;2\n", [
    "a@x.example,1,2",
  ]),
];

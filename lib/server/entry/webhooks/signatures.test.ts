import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { beforeAll, expect, test } from "vitest";
import { respond, webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";
import { faultOfCaller } from "./check-caller";

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const JSON_BODY = { "content-type": "application/json" };

const faultOf = (type, secret, { body = "", target = "/hooks/sms", ...call }, seconds = 0) =>
  faultOfCaller(
    { type, secret: "KEY" },
    secret,
    { ...call, target, body: async () => Buffer.from(body) },
    seconds * 1000,
  );

// The packages of Stripe and Twilio are 42 MB together, so their signatures are kept here and not made anew.
test("a header made by stripe 23.4.0's generateTestHeaderString holds for five minutes either way", async () => {
  const signed = "t=1700000000,v1=2528b06b1bf53d1091acfe41002a90f33e4e08052d4e67893883d1b65c6f16d1";
  const check = (offset, header = signed, body = '{"id": "evt_é"}\n') =>
    faultOf("stripe", "whsec_madeUp0123456789", { body, headers: { "stripe-signature": header } }, 1700000000 + offset);
  for (const offset of [-300, 0, 300]) expect(await check(offset)).toBe(undefined);
  for (const offset of [-301, 301]) expect(await check(offset)).toContain("301 seconds");
  expect(await check(0, signed.replace(",", ",v1=00,v0=11,"))).toBe(undefined);
  for (const header of [signed.replace("v1", "v0"), signed.replace("t=1700000000", "t=1700000001"), "t=,v1=", ""])
    expect(await check(0, header)).toContain("does not match");
  expect(await check(0, signed, '{"id":"evt_é"}')).toContain("whsec_");
});

test("the worked example in Slack's manual passes", async () => {
  const body =
    "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
  const headers = {
    "x-slack-request-timestamp": "1531420618",
    "x-slack-signature": "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503",
  };
  expect(await faultOf("slack", "8f742231b10e8888abcd99yyyzzz85a5", { body, headers }, 1531420618)).toBe(undefined);
});

const SHA256 = { "x-twilio-webhooks-signature-settings": "key=k,algorithm=HMAC_SHA256" };
const HASHED = "?bodySHA256=2bfd14f43d17fc7cea24e0917a8879b4b2f880b8baeec1b9d90fbaad655e71bd";

test.each([
  [
    "uuuaEWi37JRORibSOpguXi1W1Sk=",
    "?to=a%20b",
    FORM,
    "Media=2&a=&From=%2B15550100&Media=1&Body=%C3%A9+%26+%F0%9F%98%80",
  ],
  ["snz83GiUDtTQUJwjv5H25mFM93o=", "", FORM, "Body=hi"],
  ["Hw84a5Z3z/JCGOt+5+8HNNo5K6/YbwQHtcqvwFBbBfg=", "", { ...FORM, ...SHA256 }, "Body=hi"],
  ["g3mmNu0VYwEmZhcXZO+nmpJ+WCQ=", HASHED, JSON_BODY, '{"n":1}'],
  ["zKwR03gIKvXr9GhS6tePjCax8dY=", "", JSON_BODY, ""],
])(
  "%s, made by twilio 6.3.1's getExpectedTwilioSignature, covers the address and the body",
  async (signature, query, more, body) => {
    const headers = { ...more, host: "flows.example", "x-twilio-signature": signature };
    const check = (changes) =>
      faultOf("twilio", "made-up-auth-token-0123", { headers, body, target: `/hooks/sms${query}`, ...changes });
    expect(await check({})).toBe(undefined);
    expect(await check({ publicUrl: "https://flows.example", headers: { ...headers, host: "inner:3000" } })).toBe(
      undefined,
    );
    for (const changes of [
      { body: `${body} 1` },
      { target: `/hooks/other${query}` },
      { publicUrl: "https://other.example" },
    ])
      expect(await check(changes)).toContain("RUNNEL_PUBLIC_URL");
  },
);

const server = sharedServer();
const SECRET = `whsec_${btoa("a made-up key, which is 32 bytes")}`;
beforeAll(() => server.api.secrets.create({ name: "KEY", value: SECRET }));
const publish = (type, config) =>
  server.publish(webhook({ auth: { type, secret: "KEY" }, ...config }, respond({ body: "{{event}}" })));
const runsOf = async (flowId) => (await server.api.runs.list({ flowId })).data;

test.each(["webhook", "svix"])(
  "a call signed by standardwebhooks passes with %s headers, and runs once",
  async (family) => {
    const { id, call } = await publish("standard", {
      dedupeKey: "{{event.headers.webhook-id ?? event.headers.svix-id ?? null}}",
    });
    const body = '{"name": "é"}';
    const signed = (at, id = "msg_1") => ({
      ...JSON_BODY,
      [`${family}-id`]: id,
      [`${family}-timestamp`]: `${Math.floor(at / 1000)}`,
      [`${family}-signature`]: `v1,AAAA v1a,BBBB ${new Webhook(SECRET).sign("msg_1", new Date(at), body)}`,
    });
    for (const headers of [JSON_BODY, signed(Date.now() - 400_000), signed(Date.now(), "msg_2")])
      expect((await call(body, headers)).status).toBe(401);
    const event = await (await call(body, signed(Date.now()))).json();
    expect([event.body, event.headers[`${family}-signature`]]).toEqual([{ name: "é" }, undefined]);
    expect((await (await call(body, signed(Date.now()))).json()).data.duplicate).toBe(true);
    expect(await runsOf(id)).toHaveLength(1);
  },
);

test("Slack's challenge is answered without a run, and its commands with nothing to show", async () => {
  const { id, call } = await publish("slack", { respond: "accepted" });
  const time = Math.floor(Date.now() / 1000);
  const send = (body, headers) =>
    call(body, {
      ...headers,
      "x-slack-request-timestamp": `${time}`,
      "x-slack-signature": `v0=${createHmac("sha256", SECRET).update(`v0:${time}:${body}`).digest("hex")}`,
    });
  const challenge = '{"type":"url_verification","challenge":"abc"}';
  expect((await call(challenge)).status).toBe(401);
  expect(await (await send(challenge, JSON_BODY)).json()).toEqual({ challenge: "abc" });
  expect(await runsOf(id)).toEqual([]);
  expect((await send('{"type":"event_callback"}', JSON_BODY)).status).toBe(202);
  const command = await send("command=%2Fgo", FORM);
  expect([command.status, await command.text()]).toEqual([200, ""]);
  expect(await runsOf(id)).toHaveLength(2);
});

test("Twilio's form is checked against the address that it called, and acknowledged in TwiML", async () => {
  const { hook, call } = await publish("twilio", { respond: "accepted" });
  const headers = {
    ...FORM,
    "x-twilio-signature": createHmac("sha1", SECRET).update(`${hook}Bodyhi`).digest("base64"),
  };
  expect(await (await call("Body=hi", headers)).text()).toBe("<Response/>");
  for (const body of ["Body=ho", "Body=%ff"]) expect((await call(body, headers)).status).toBe(401);
});

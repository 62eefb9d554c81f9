import { expect, test } from "vitest";
import { allowsOrigin, originOf } from "@/lib/steps/trigger/origins";
import { webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();

test.each([
  [" HTTPS://Shop.example:443/cart ", "https://shop.example", true],
  ["shop.example", "https://shop.example", true],
  ["shop.example", "http://shop.example", false],
  ["https://shop.example", "https://shop.example.other.test", false],
  ["http://localhost:5173", "http://localhost:5173", true],
  ["https://*.shop.example", "https://a.shop.example", true],
  ["https://*.shop.example", "https://myshop.example", false],
  ["capacitor://localhost", "capacitor://localhost", true],
  ["*", "null", true],
])("%j and a page of %s", (entry, origin, isAllowed) => expect(allowsOrigin([entry], origin)).toBe(isAllowed));

test.each(["", "a b", "https://", "https://a.*"])("%j is no origin", (entry) =>
  expect(originOf(entry)).toBeUndefined(),
);

async function publish(config) {
  const { id, hook } = await server.publish(webhook(config));
  const send = (method, headers, body?) => fetch(hook, { method, headers, body });
  return { send, runs: async () => (await server.api.runs.list({ flowId: id })).data };
}

test("an allowed page can read even a refusal, and another starts no run", async () => {
  const origin = "https://shop.example";
  const { send, runs } = await publish({ methods: ["PUT", "OPTIONS"], allowedOrigins: [origin] });
  const asking = { "access-control-request-method": "PUT", "access-control-request-headers": "x-a" };
  const answers = [
    await send("OPTIONS", { origin, ...asking }),
    await send("PUT", { origin, "content-type": "application/json" }, "{"),
    await send("OPTIONS", { origin: "https://other.example", ...asking }),
    await send("PUT", { origin: "https://other.example" }),
  ];
  expect(answers.map(({ status, headers }) => [status, headers.get("access-control-allow-origin")])).toEqual([
    [204, origin],
    [400, origin],
    [403, null],
    [403, null],
  ]);
  expect(answers[0].headers.get("access-control-allow-headers")).toBe("x-a");
  expect(await runs()).toEqual([]);
  expect((await send("PUT")).status).toBe(200);
});

test("a flow that takes OPTIONS and names no origin answers preflights itself", async () => {
  const { send, runs } = await publish({ methods: ["POST", "OPTIONS"] });
  await send("OPTIONS", { origin: "https://shop.example", "access-control-request-method": "POST" });
  expect(await runs()).toHaveLength(1);
});

test("HEAD gets what GET would, without the body, and does not run a flow that takes POST", async () => {
  const { status, headers } = await (await publish({ methods: ["GET"] })).send("HEAD");
  expect([status, headers.get("content-length")]).toEqual([200, "2"]);
  expect((await (await publish({})).send("HEAD")).status).toBe(405);
});

import { expect, test } from "vitest";
import { startScope } from "@/lib/engine/start-scope";
import { fillValue } from "@/lib/flow/template";
import { authChanges } from "./webhook-auth";

const github = { type: "hmac", header: "x-hub-signature-256", prefix: "sha256=", secret: "KEY" };
const bearer = { type: "bearer", secret: "KEY" };

test("what a preset brings leaves with it, and one's own settings stay", () => {
  const preset = authChanges(github, {});
  expect(preset).toMatchObject({ respond: "accepted", dedupeKey: expect.stringContaining("x-github-delivery") });
  expect(authChanges(bearer, preset)).toStrictEqual({ auth: bearer, respond: undefined, dedupeKey: undefined });
  expect(authChanges(bearer, { ...preset, dedupeKey: "{{input.id}}" })).not.toHaveProperty("dedupeKey");
  expect(authChanges(bearer, { respond: "accepted" })).toStrictEqual({ auth: bearer });
});

test.each([
  ["stripe", { body: { id: "d1" } }],
  ["slack", { body: { event_id: "d1" } }],
  ["standard", { headers: { "webhook-id": "d1" } }],
  ["standard", { headers: { "svix-id": "d1" } }],
  ["twilio", { headers: { "i-twilio-idempotency-token": "d1" } }],
])("the preset of %s answers at once, and finds the delivery's id in %j", (type, event) => {
  const { respond, dedupeKey } = authChanges({ type, secret: "KEY" }, {});
  const keyOf = (event) => fillValue(dedupeKey, startScope({ steps: [], edges: [] }, { event }));
  expect([respond, keyOf(event), keyOf({ body: {}, headers: {} })]).toEqual(["accepted", "d1", null]);
});

import { expect, test } from "vitest";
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

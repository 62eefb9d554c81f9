import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { startUpstream } from "../../testing/upstream";
import { createEgress } from ".";

async function setUp(handle, allowed = (port) => [`named.test:${port}`]) {
  const upstream = await startUpstream(handle);
  const { port } = new URL(upstream.url);
  const lookups = [];
  const resolve = async (host) => (lookups.push(host), ["127.0.0.1"]);
  const egress = createEgress({ allowPrivateHosts: allowed(port), limits: DEFAULT_SIZE_LIMITS, resolve });
  onTestFinished(() => Promise.all([upstream.close(), egress.close()]));
  const send = (host, request) =>
    egress.send(
      { method: "GET", url: `http://${host}:${port}/`, headers: [], access: "on", ...request },
      new AbortController().signal,
    );
  return { upstream, lookups, send };
}

test("the address that was checked is the one dialled", async () => {
  const { send, lookups, upstream } = await setUp(() => ({ body: "hi" }));
  expect(String((await send("named.test")).body)).toBe("hi");
  expect(lookups).toEqual(["named.test"]);
  await expect(send("other.test")).rejects.toThrow("not a public address");
  expect(upstream.requests).toHaveLength(1);
});

const redirectToOther =
  (status) =>
  ({ headers: { host } }) =>
    host.startsWith("named")
      ? { status, headers: { location: `http://${host.replace("named", "other")}/next` } }
      : { body: "" };

test("a redirect is checked against the allowlist", async () => {
  const { send, upstream } = await setUp(redirectToOther(302), () => ["127.0.0.1"]);
  await expect(send("named.test", { access: { allowedHostnames: ["named.test"] } })).rejects.toThrow(
    "Host 'other.test' is not in",
  );
  expect(upstream.requests).toHaveLength(1);
});

test.each([
  [302, "GET", ""],
  [307, "POST", "data"],
])("a %i to another origin drops credentials, and goes on as %s", async (status, method, text) => {
  const { send, upstream } = await setUp(redirectToOther(status), () => ["127.0.0.1"]);
  await send("named.test", {
    method: "POST",
    body: "data",
    headers: [
      ["authorization", "Bearer t"],
      ["cookie", "a=1"],
      ["X-Api-Key", "k"],
      ["x-shop-pass", "0123456789abcdef"],
      ["x-request-id", "0123456789abcdef"],
      ["idempotency-key", "1"],
    ],
  });
  expect(upstream.requests).toMatchObject([
    { headers: { authorization: "Bearer t" } },
    { method, text, path: "/next" },
  ]);
  expect(
    Object.keys(upstream.requests[1].headers)
      .filter((name) => /authorization|cookie|^x-|key/.test(name))
      .sort(),
  ).toEqual(["idempotency-key", "x-request-id"]);
});

import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer({
  RUNNEL_ADMIN_TOKEN: "right",
  RUNNEL_PUBLIC_URL: "https://flows.example.test/",
  RUNNEL_MAX_REQUEST_MB: "1",
});

const token = { authorization: "Bearer right" };

/** Unlike `fetch`, this sends any header and any path as given. */
async function ask(path, headers = {}, method = "GET", write = (outgoing) => outgoing.end()) {
  const outgoing = request(server.url, { path, method, headers: { ...token, ...headers }, agent: false });
  write(outgoing);
  const [response] = await once(outgoing, "response");
  const answer = { status: response.statusCode, headers: response.headers, ...(await json(response)) };
  outgoing.on("error", () => {}).destroy();
  return answer;
}

const post = (body, headers?) => ask("/api/v1/flows", headers, "POST", (outgoing) => outgoing.end(body));

test.each([
  [token, 200],
  [{ authorization: "bearer  right" }, 200],
  [{ authorization: "" }, 401],
  [{ authorization: "Bearer wrong" }, 401],
  [{ authorization: "right" }, 401],
  [{ host: "flows.example.test", origin: "https://flows.example.test" }, 200],
  [{ host: "localhost:8080", origin: "http://localhost:8080" }, 200],
  [{ host: "[::1]:8080" }, 200],
  [{ host: "other.example.test" }, 403],
  [{ host: "127.0.0.1.example.test" }, 403],
  [{ host: "localhost:8080", origin: "http://localhost:9090" }, 403],
  [{ origin: "null" }, 403],
])("a request with the headers %j gets %i", async (headers, status) => {
  expect((await ask("/api/v1/flows", headers)).status).toBe(status);
});

test("a body that is announced as too large is refused before it is sent", async () => {
  let wasInvited = false;
  const answer = await ask("/api/v1/flows", { "content-length": 2 ** 21, expect: "100-continue" }, "POST", (outgoing) =>
    outgoing.on("continue", () => (wasInvited = true)).flushHeaders(),
  );
  expect(answer).toMatchObject({ status: 413, error: { message: expect.stringContaining("1 MB") } });
  expect(wasInvited).toBe(false);
});

test("a caller that asks before sending a body that fits is told to go on", async () => {
  const answer = await ask("/api/v1/flows/validate", { expect: "100-continue" }, "POST", (outgoing) =>
    outgoing.on("continue", () => outgoing.end('{"flow": 1}')).flushHeaders(),
  );
  expect(answer.status).toBe(200);
});

test("a body of unstated length is refused as it passes the limit, and so is one that inflates past it", async () => {
  const unending = await ask("/api/v1/flows", {}, "POST", (outgoing) => outgoing.write(" ".repeat(2 ** 20 + 1)));
  expect(unending.status).toBe(413);
  expect((await post(gzipSync(" ".repeat(2 ** 21)), { "content-encoding": "gzip" })).status).toBe(413);
});

test("broken JSON is placed, and deep JSON is refused", async () => {
  expect((await post('{\n  "flow": oops }')).error).toEqual({
    code: "INVALID_JSON",
    message: expect.stringContaining("line 2, column 11"),
  });
  expect((await post("[".repeat(100_000))).error).toEqual({
    code: "JSON_LIMIT",
    message: expect.stringContaining("256"),
  });
});

test("an unknown path, method or filter is named", async () => {
  expect(await ask("/api/v1/nothing")).toMatchObject({ status: 404, error: { code: "NOT_FOUND" } });
  expect(await ask("/api/v1/flows", {}, "PUT")).toMatchObject({ status: 405, headers: { allow: "GET, POST" } });
  expect((await ask("/api/v1/runs?staus=failed")).error.message).toContain("staus");
  expect((await ask("/api/v1/runs?status=&limit=")).status).toBe(200);
});

test("the data folder's wheels are served only after a sign-in, and nothing else of that folder is", async () => {
  mkdirSync(join(server.dataDir, "wheels"));
  for (const name of ["a-1-py3-none-any.whl", "notes.txt"]) writeFileSync(join(server.dataDir, "wheels", name), name);
  const wheel = (name, headers?) =>
    fetch(`${server.url}/sandbox/wheels/${name}`, { headers: { ...token, ...headers } });
  for (const path of ["wheels/index.json", "wheels/a-1-py3-none-any.whl", "%77heels%2Findex.json"])
    expect((await fetch(`${server.url}/sandbox/${path}`)).status).toBe(401);
  expect(await (await wheel("index.json")).json()).toEqual(["a-1-py3-none-any.whl"]);
  const response = await wheel("a-1-py3-none-any.whl", { origin: "null" });
  expect([await response.text(), response.headers.get("access-control-allow-origin")]).toEqual([
    "a-1-py3-none-any.whl",
    null,
  ]);
  expect((await wheel("a-1-py3-none-any.whl", { "if-none-match": response.headers.get("etag") })).status).toBe(304);
  for (const name of ["notes.txt", "..%2Frunnel.db"]) expect((await wheel(name)).status).toBe(404);
});

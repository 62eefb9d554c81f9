import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { chain, step } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { startUpstream } from "@/lib/server/testing/upstream";

const run = flowRunner({ RUNNEL_MAX_RESPONSE_MB: "1" });

async function call(reply, config = {}, { input, ...extra } = {}) {
  const upstream = await startUpstream(typeof reply === "function" ? reply : () => reply);
  onTestFinished(upstream.close);
  const result = await run(chain(step("call", "http", { url: upstream.url, ...config }, extra)), { ctx: { input } });
  return { ...result, requests: upstream.requests };
}

const typed = (type, body, headers) => ({ body, headers: { "content-type": type, ...headers } });

test.each([
  [
    "JSON with a byte-order mark and a big integer",
    typed("application/json", '\uFEFF{"id":9007199254740993}'),
    { id: 9007199254740993n },
  ],
  ["JSON labelled as text", typed("text/plain", "[1]"), [1]],
  ["a number labelled as text", typed("text/plain", "007"), "007"],
  ["another charset", typed("text/csv; charset=windows-1252", Buffer.from([0x80, 0xe9])), "€é"],
  ["compression", typed("application/json", gzipSync("[2]"), { "content-encoding": "gzip" }), [2]],
  ["UTF-16 with a mark, whatever the label", typed("text/csv; charset=utf-8", Buffer.from("\uFEFFé", "utf16le")), "é"],
  ["a charset that has no such name", typed("application/json; charset=utf8mb4", '"é"'), "é"],
  ["a type that came twice", typed(["text/csv; charset=latin1", "text/csv"], Buffer.from([0xe9])), "é"],
  ["JSON lines as text, even one", typed("application/x-ndjson", "{}\n"), "{}\n"],
  [
    "what is not text as a file",
    typed("text/csv", Buffer.from([0xe9])),
    { filename: null, contentType: "text/csv", size: 1, base64: "6Q==" },
  ],
  ["no body", { status: 204, body: "" }, null],
  [
    "a file",
    typed("image/png", Buffer.from([0, 255]), { "content-disposition": "attachment; filename*=UTF-8''%C3%A9.png" }),
    { filename: "é.png", contentType: "image/png", size: 2, base64: "AP8=" },
  ],
])("reads %s", async (_name, reply, output) => expect((await call(reply)).output).toEqual(output));

test.each([
  ["slow", () => new Promise(() => {}), "within 200 ms", { timeoutMs: 200 }],
  ["huge", { body: Buffer.alloc(2 ** 21) }, "limit of 1 MB"],
  [
    "huge once inflated",
    typed("text/plain", gzipSync(Buffer.alloc(2 ** 24)), { "content-encoding": "gzip" }),
    "limit of 1 MB",
  ],
  ["badly compressed", typed("text/plain", "plain", { "content-encoding": "gzip" }), "compressed response is damaged"],
  [
    "cut short",
    { body: "half", headers: { "content-length": 99, connection: "close" } },
    "closed before the response was complete",
  ],
  ["sending broken JSON", typed("application/json", '{"a":'), "line 1, column 6"],
  ["redirecting in a circle", { status: 302, headers: { location: "/" } }, "redirected more than 10 times"],
  ["redirecting to a file", { status: 302, headers: { location: "file:///etc/hosts" } }, "The redirect from"],
  ["refusing", { status: 422, json: { problem: "no sku" } }, 'status 422: {"problem":"no sku"}'],
])("an upstream that is %s fails the step", async (_name, reply, words, config) => {
  expect((await call(reply, config)).error).toMatchObject({ step: "call", message: expect.stringContaining(words) });
});

test.each([
  ["form", { a: "{{input.text}}", xs: [1, 2] }, "a=x%26y&xs=1&xs=2"],
  ["form", "a={{input.text}}&b=2", "a=x%26y&b=2"],
  ["form", "{{input}}", "text=x%26y&id=9007199254740993"],
  ["text", "Say {{input.text}}", "Say x&y"],
  ["json", "{{input}}\n", '{"text":"x&y","id":9007199254740993}'],
])("sends a %s body from %j", async (bodyType, body, text) => {
  const { requests } = await call(
    { body: "" },
    { method: "post", bodyType, body },
    { input: { text: "x&y", id: 9007199254740993n } },
  );
  expect(requests).toMatchObject([
    { method: "POST", text, headers: { "content-type": expect.stringContaining(bodyType) } },
  ]);
});

test("a retry waits for Retry-After and repeats its Idempotency-Key", async () => {
  const times = [];
  const reply = () =>
    times.push(performance.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : { json: "ok" };
  const { output, requests } = await call(reply, { method: "POST" }, { onError: { retries: 1, retryDelayMs: 0 } });
  expect(output).toBe("ok");
  expect(times[1] - times[0]).toBeGreaterThan(990);
  expect(requests.map(({ headers }) => headers["idempotency-key"])).toEqual(["run.call", "run.call"]);
});

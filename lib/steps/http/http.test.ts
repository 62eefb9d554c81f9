import { brotliCompressSync, deflateRawSync, gzipSync } from "node:zlib";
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

const ROWS = Array.from({ length: 3000 }, (_, n) => (n * 7919) % 10007).join("\n");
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
  ["bare deflate", typed("text/csv", deflateRawSync("a"), { "content-encoding": "deflate" }), "a"],
  ["two compressions", typed("text/csv", brotliCompressSync(gzipSync("a")), { "content-encoding": "gzip, BR" }), "a"],
  ["a compression that is none", typed("text/csv", "a", { "content-encoding": "UTF-8" }), "a"],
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
  ["cut off in gzip", typed("text/csv", gzipSync(ROWS).subarray(0, 900), { "content-encoding": "gzip" }), "cut off"],
  [
    "cut off in br",
    typed("text/csv", brotliCompressSync(ROWS).subarray(0, 900), { "content-encoding": "br" }),
    "cut off",
  ],
  ["using zstd unasked", typed("text/csv", "(", { "content-encoding": "zstd" }), "compressed with zstd"],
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

test.each([
  ["json", undefined, '{ "a b": 10.50, "2": 1E3, "1": {{input}} }\n', '{"a b":10.50,"2":1E3,"1":"<&\\"]]>"}'],
  ["form", undefined, '{"a": 10.50, "b": [1.0, null], "c": {"d": 2.0}}', "a=10.50&b=1.0&c=%7B%22d%22%3A2.0%7D"],
  ["json", "application/soap+xml", '<a b="{{input}}"/>', '<a b="&lt;&amp;&quot;]]&gt;"/>'],
  ["text", "text/xml", "<![CDATA[{{input}}]]>{{input}}", '<![CDATA[<&"]]]]><![CDATA[>]]>&lt;&amp;&quot;]]&gt;'],
  ["json", "text/html", "{{input}}\n", '<&"]]>\n'],
  ["json", "text/csv", "a,{{input}}", 'a,<&"]]>'],
  ["json", "text/plain", '["{{input}}"]', '["<&\\"]]>"]'],
  ["json", "application/x-www-form-urlencoded", { a: "{{input}}" }, "a=%3C%26%22%5D%5D%3E"],
  ["text", "application/json", '[ "{{input}}" ]', '[ "<&\\"]]>" ]'],
  ["text", "text/xml; charset=ISO-8859-1", "<é/>", "<\xe9/>"],
])("a %s body labelled %s, from %j", async (bodyType, type, body, sent) => {
  const config = { method: "POST", bodyType, body, headers: { "Content-Type": type ?? null } };
  const { requests } = await call({ body: "" }, config, { input: '<&"]]>' });
  expect(requests[0].bytes.toString("latin1")).toBe(sent);
});

test("a character that the named charset lacks is not sent as another", async () => {
  const config = { method: "POST", body: "я", headers: { "content-type": "text/plain; charset=latin1" } };
  expect(await call({}, config)).toMatchObject({
    requests: [],
    error: { message: expect.stringContaining("latin1 lacks") },
  });
});

test("the query takes the place of the same names in the URL", async () => {
  const config = { url: "{{input}}/?a=1&b[]=1&flag&b%5B%5D=2&c=x+y", query: { d: 4, "b[]": [3, 5], a: null } };
  const upstream = await startUpstream(() => ({ body: "" }));
  onTestFinished(upstream.close);
  await run(chain(step("call", "http", config)), { ctx: { input: upstream.url } });
  expect(upstream.requests[0].url).toBe("/?a=1&b%5B%5D=3&b%5B%5D=5&flag&c=x+y&d=4");
});

test("a request offers only the compressions that can be read, and HEAD may name any length", async () => {
  const config = { method: "HEAD", headers: { "Accept-Encoding": "gzip, zstd;q=0.9" } };
  const { requests, error } = await call({ headers: { "content-length": 2 ** 30 }, body: "" }, config);
  expect([requests[0].headers["accept-encoding"], error]).toEqual(["gzip", null]);
});

test("a retry waits for Retry-After and repeats its Idempotency-Key", async () => {
  const times = [];
  const reply = () =>
    times.push(performance.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : { json: "ok" };
  const { output, requests } = await call(reply, { method: "POST" }, { onError: { retries: 1, retryDelayMs: 0 } });
  expect(output).toBe("ok");
  expect(times[1] - times[0]).toBeGreaterThan(990);
  const [first, second] = requests.map(({ headers }) => headers["idempotency-key"]);
  expect([first, second]).toEqual([expect.stringMatching(/^run.call./), first]);
});

test.each([
  [{ a: { b: [1, { c: "{{input}}" }], none: null }, "ids[]": [7, 8] }, "a[b][0]=1&a[b][1][c]=x&y&ids[]=7&ids[]=8"],
  ['{"a": {"price": 1.50, "rows": [[true, "{{input}}"]]}}', "a[price]=1.50&a[rows][0][0]=true&a[rows][0][1]=x&y"],
])("brackets carry %j", async (body, text) => {
  const config = { method: "POST", bodyType: "form", formStyle: "brackets", body, query: { created: { gte: 5 } } };
  const [request] = (await call({ json: 1 }, config, { input: "x&y" })).requests;
  expect([decodeURIComponent(request.text), request.query]).toEqual([text, { "created[gte]": "5" }]);
  expect(request.text).toContain("x%26y");
});

test("cookies that redirects set are sent on by their path and lifetime, beside the step's own", async () => {
  const set = {
    "/": ["/a/1", ["sid=new; Path=/", "narrow=1; Path=/a", "brief=1; Path=/", "foreign=1; Domain=other.example"]],
    "/a/1": ["/end", "brief=; Path=/; Max-Age=0"],
  };
  const reply = ({ path }) =>
    set[path] ? { status: 302, headers: { location: set[path][0], "set-cookie": set[path][1] } } : { json: 1 };
  const { requests } = await call(reply, { headers: { cookie: "sid=old; own=1" } });
  expect(requests.map(({ headers }) => headers.cookie)).toEqual([
    "sid=old; own=1",
    "own=1; narrow=1; sid=new; brief=1",
    "own=1; sid=new",
  ]);
  const stopped = await call(reply, { redirects: "manual", fullResponse: true });
  expect([stopped.output, stopped.requests.length]).toMatchObject([{ status: 302, headers: { location: "/a/1" } }, 1]);
});

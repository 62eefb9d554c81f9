import { expect, test } from "vitest";
import { code, collect, manual, step } from "../../testing/flows";
import { ownUpstream, sharedServer } from "../../testing/use-server";

const server = sharedServer();
const TOKEN = "tok-0123456789";
const auth = { type: "bearer", token: TOKEN } as const;
const id = { name: "id", in: "path", required: true };
const taking = (operationId, type, more = {}) => ({
  post: { operationId, requestBody: { content: { [type]: more } } },
});
const openapi = {
  openapi: "3.1.0",
  info: { title: "Shop", version: "1" },
  paths: {
    "/orders/{id}": {
      patch: {
        operationId: "orders/change",
        parameters: [id, { name: "notify", in: "query" }],
        requestBody: { content: { "application/json": { schema: { properties: { note: {} } } } } },
      },
      get: { operationId: "far", servers: [{ url: "https://uploads.shop.example" }] },
    },
    "/form": taking("form", "application/x-www-form-urlencoded", { encoding: { meta: { style: "deepObject" } } }),
    "/parts": taking("parts", "multipart/form-data"),
    "/xml": taking("xml", "application/xml"),
    "/bytes": taking("bytes", "*/*", { schema: { type: "string", format: "binary" } }),
  },
};

let count = 0;
async function shop(handle = ({ headers }) => ({ json: { saw: headers.authorization } })) {
  const upstream = await ownUpstream(handle);
  const name = `shop${++count}`;
  await server.api.connections.create({ name, baseUrl: `${upstream.url}/v1`, auth, openapi });
  const stepOf = (config, extra?) =>
    step("call", "api", { connection: name, operation: "orders/change", ...config }, extra);
  const run = (config, input = {}, extra?) =>
    server.api.runs.start({ flow: manual(stepOf(config, extra)), ctx: { input } });
  return { ...upstream, name, stepOf, run };
}

test("a base URL that is only the document's host gets the document's path", async () => {
  const { url, requests } = await ownUpstream(() => ({ json: {} }));
  await server.api.connections.create({
    name: "bare",
    baseUrl: url,
    openapi: { ...openapi, servers: [{ url: `${url}/v2` }] },
  });
  const call = step("call", "api", { connection: "bare", operation: "orders/change", params: { id: 1 } });
  await server.api.runs.start({ flow: manual(call) });
  expect(requests.map(({ path }) => path)).toEqual(["/v2/orders/1"]);
});

test("a step and scripts in each language call an operation, and never see the key", async () => {
  const { name, requests, run } = await shop();
  const start = (source, config) =>
    server.api.runs.start({ flow: manual(code(source, { connections: [name], ...config })) });
  const js = `import { connection } from "runnel"\nresult = await connection("${name}").call("orders/change", { params: { id: 8 }, body: { n: 1 } })`;
  const py = `from runnel import connection\nresult = connection("${name}").call("orders/change", params={"id": "a/b"}, body={"n": 3})`;
  const runs = [
    await run({ params: { id: "{{input.id}}", notify: true }, body: { n: "{{input.id + 1}}" } }, { id: 7 }),
    await start(js, { language: "typescript" }),
    await start(py, { language: "python" }),
  ];
  for (const { output, error } of runs) expect([output, error]).toEqual([{ saw: "Bearer ***" }, null]);
  expect(requests.map(({ method, url, text, headers }) => [method, url, text, headers.authorization])).toEqual([
    ["PATCH", "/v1/orders/7?notify=true", '{"n":8}', `Bearer ${TOKEN}`],
    ["PATCH", "/v1/orders/8", '{"n":1}', `Bearer ${TOKEN}`],
    ["PATCH", "/v1/orders/a%2Fb", '{"n":3}', `Bearer ${TOKEN}`],
  ]);
  expect((await start(js, { connections: [] })).error.message).toContain(`may not use the connection "${name}"`);
  expect((await start(js.replace("{ params: { id: 8 },", "{ id: 8,"), {})).error.message).toContain(
    "Parameters go in params",
  );
  expect(requests).toHaveLength(3);
});

test("a body goes in the format that the document names", async () => {
  const { requests, run } = await shop();
  const file = { filename: 'a"b.bin', contentType: "image/png", base64: "AP8=" };
  await run({ operation: "form", body: { tag: ["a", "b"], meta: { n: 1 }, other: { n: 2 }, none: null } });
  await run({ operation: "parts", body: { scan: "{{input.file}}", note: "é" } }, { file });
  await run({ operation: "xml", body: "<a>{{input.text}}</a>" }, { text: "</a><b>" });
  await run({ operation: "bytes", body: "{{input.file}}" }, { file });
  const [form, parts, xml, bytes] = requests;
  expect(decodeURIComponent(form.text)).toBe('tag=a&tag=b&meta[n]=1&other={"n":2}');
  const sent = await new Response(parts.bytes, {
    headers: { "content-type": parts.headers["content-type"] },
  }).formData();
  const scan = sent.get("scan") as File;
  expect([sent.get("note"), scan.name, await scan.arrayBuffer()]).toEqual([
    "é",
    'a"b.bin',
    Uint8Array.of(0, 255).buffer,
  ]);
  expect(xml.text).toBe("<a>&lt;/a&gt;&lt;b&gt;</a>");
  expect([bytes.headers["content-type"], [...bytes.bytes]]).toEqual(["image/png", [0, 255]]);
});

test("a call that does not fit its operation sends nothing, and is not published", async () => {
  const { requests, run, stepOf } = await shop();
  for (const [config, message] of [
    [{ operation: "change" }, 'has no operation "change". It has far, orders/change'],
    [{}, "needs a value for id"],
    [{ params: { id: 1, notfy: true } }, 'no parameter "notfy". It has id, notify'],
    [{ params: { id: 1, note: "" } }, "That is a field of its body"],
    [{ operation: "far", params: { id: 1 }, body: { a: 1 } }, "takes no body"],
  ] as const) {
    expect((await run(config)).error.message).toContain(message);
    const refusal = await server.publish(manual(stepOf(config))).catch((error) => error);
    expect(refusal.message).toContain(message);
  }
  expect((await run({ operation: "far", params: { id: 1 } })).error.message).toContain("this URL leads elsewhere");
  expect(requests).toEqual([]);
});

test("a failure has its status, and is retried with the same idempotency key", async () => {
  const { requests, run } = await shop(() => ({ status: 503, json: { why: "busy" } }));
  const { error } = await run({ params: { id: 1 } }, {}, { onError: { retries: 1, retryDelayMs: 1 } });
  expect(error).toMatchObject({ reason: "http", status: 503, message: expect.stringContaining("busy") });
  expect(requests.map(({ headers }) => headers["idempotency-key"])).toEqual(
    Array(2).fill(expect.stringContaining(".call.")),
  );
  expect(requests[0].headers["idempotency-key"]).toBe(requests[1].headers["idempotency-key"]);
  expect((await run({ params: { id: 1 }, fullResponse: true })).output).toMatchObject({
    status: 503,
    body: { why: "busy" },
  });
});

test("a replay sends nothing, and shows a changed argument", async () => {
  const { requests, stepOf } = await shop();
  const flowOf = (notify) => manual(stepOf({ params: { id: 1, notify } }));
  const { id: flowId } = await server.api.flows.create(flowOf(true));
  await server.api.runs.start({ flowId });
  const replayed = async (flow) => (await collect(await server.api.replay.runs(flowId, { flow })))[1];
  expect(await replayed(flowOf(true))).toMatchObject({ verdict: "same" });
  expect(JSON.stringify(await replayed(flowOf(false)))).toContain("notify");
  expect(requests).toHaveLength(1);
});

const YAML = `\uFEFF# As people write it\r
swagger: 2.0\r
info: {title: Shop, version: 1.5}\r
basePath: /v2\r
x-shared: &shared\r
  parameters: [{name: key, in: query, required: true}]\r
paths:\r
  /me:\r
    get:\r
      <<: *shared\r
      operationId: me\r
`;

test("a document is read from its address, kept through other changes, replaced and removed", async () => {
  const { url, requests } = await ownUpstream(({ path }) => (path === "/api.yaml" ? { body: YAML } : { json: "me" }));
  const { connections, runs } = server.api;
  const made = await connections.create({
    name: "yaml",
    openapi: `${url}/api.yaml`,
    auth: { type: "query", name: "key", value: TOKEN },
  });
  expect(made).toMatchObject({
    baseUrl: `${url}/v2`,
    openapi: { title: "Shop", version: "1.5", operations: 1, url: `${url}/api.yaml` },
  });
  const call = () => runs.start({ flow: manual(step("a", "api", { connection: "yaml", operation: "me" })) });
  expect((await call()).output).toBe("me");
  await connections.update("yaml", { baseUrl: `${url}/v3` });
  await call();
  expect(requests.map((request) => request.url)).toEqual(["/api.yaml", `/v2/me?key=${TOKEN}`, `/v3/me?key=${TOKEN}`]);

  await connections.update("yaml", { openapi: JSON.stringify(openapi) });
  expect((await connections.operations("yaml")).data).toHaveLength(6);
  expect((await connections.operation("yaml", "orders/change")).parameters).toHaveLength(2);
  expect(await connections.update("yaml", { openapi: null })).not.toHaveProperty("openapi");
  expect((await call()).error.message).toContain("has no operations");
});

test("a document that cannot be read is refused with the cause, and the stored one stays", async () => {
  const { name, url } = await shop(({ path }) =>
    path === "/docs" ? { body: "<!doctype html>" } : { status: 401, json: {} },
  );
  const doubling = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  for (const [given, message] of [
    [" ", "It is empty"],
    ['{"openapi": "3.0.0",\n"paths": {', "line 2"],
    ["openapi: 3.0.0\npaths:\n\t/a: 1", "not valid YAML: Tabs are not allowed as indentation at line 3"],
    [[`a0: &a0 ${"x".repeat(10_000)}`, ...doubling].join("\n"), "aliases expand to too much"],
    ["just words", 'no field "openapi"'],
    [`${url}/docs`, "It is a web page"],
    [`${url}/private.json`, "status 401. Download the file yourself"],
  ])
    await expect(server.api.connections.update(name, { openapi: given })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(message),
    });
  expect((await server.api.connections.operations(name)).data).toHaveLength(6);
  await expect(server.api.connections.create({ name: "bare", openapi })).rejects.toThrow("baseUrl is required");
});

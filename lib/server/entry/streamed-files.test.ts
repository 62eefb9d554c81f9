import { createHmac, randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { js } from "@/e2e/acceptance/kit.mjs";
import { fileValue } from "@/lib/flow/file";
import { manual, respond, step, webhook } from "../testing/flows";
import { ownUpstream, sharedServer } from "../testing/use-server";

const server = sharedServer({ RUNNEL_MAX_REQUEST_MB: "1", RUNNEL_MAX_RESPONSE_MB: "1", RUNNEL_MAX_FILE_MB: "3" });
/** Past every limit but that of a file. */
const LARGE = randomBytes(2_500_000);
const BYTES = { "content-type": "application/zip" };
const stored = (config, ...steps) => server.publish(webhook({ files: "stored", ...config }, ...steps));
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());
const http = (config) => step("call", "http", config);
const run = (one, input) => server.api.runs.start({ flow: manual(one), ctx: { input } });

function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  return form;
}

test("a body is stored as it comes, compressed or not, and Respond sends it back", async () => {
  const { call } = await stored({}, respond({ bodyType: "file" }));
  const named = { ...BYTES, "content-disposition": "attachment; filename*=UTF-8''%E2%82%AC.zip" };
  for (const [body, headers] of [
    [LARGE, named],
    [gzipSync(LARGE), { ...named, "content-encoding": "gzip" }],
  ]) {
    const response = await call(body, headers);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      ...BYTES,
      "content-disposition": expect.stringMatching(/^attachment;.*%E2%82%AC.zip/),
      "content-security-policy": "sandbox",
    });
    expect((await bytesOf(response)).equals(LARGE)).toBe(true);
  }
});

test("JSON and text stay as they are, and a form's files are stored beside its fields", async () => {
  const { call } = await stored();
  expect(await (await call('{"a":1}')).json()).toEqual({ a: 1 });
  expect(await (await call("a,b", { "content-type": "text/csv" })).json()).toBe("a,b");
  expect(await (await call(Uint8Array.of(0xe9), { "content-type": "text/csv" })).json()).toHaveProperty("id");
  const fields = [
    ["note", "é"],
    ["doc", new File([LARGE], "a.zip")],
    ["doc", new File([], "b.txt")],
  ];
  const { note, doc } = await (await call(formOf(fields), {})).json();
  expect([note, doc.map(({ filename, size }) => `${filename} ${size}`)]).toEqual(["é", ["a.zip 2500000", "b.txt 0"]]);
  expect(LARGE.equals(await server.api.files.read(doc[0].id))).toBe(true);
});

test("a signed body and a raw one are stored too", async () => {
  await server.api.secrets.create({ name: "SIGNING", value: "a-long-enough-value", hosts: [] });
  const headers = { ...BYTES, "x-signature": createHmac("sha256", "a-long-enough-value").update("PK").digest("hex") };
  for (const config of [{ auth: { type: "hmac", secret: "SIGNING" } }, { rawBody: true }]) {
    const { call } = await stored(config, respond({ bodyType: "file" }));
    expect(await (await call("PK", headers)).text()).toBe("PK");
  }
});

test("what is too large or damaged is refused with its cause", async () => {
  const { call } = await stored();
  const [tooLarge, gzip] = [Buffer.alloc(3_200_000), { ...BYTES, "content-encoding": "gzip" }];
  for (const [body, headers, status, cause] of [
    [tooLarge, BYTES, 413, "3 MB"],
    [gzipSync(tooLarge), gzip, 413, "once decompressed"],
    [gzipSync(LARGE).subarray(0, 9000), gzip, 400, "not valid gzip"],
    [formOf([["doc", new File([tooLarge], "a")]]), {}, 413, "A file is larger than the limit of 3 MB"],
    [formOf([["note", "a".repeat(1_100_000)]]), {}, 413, "text is larger than the limit of 1 MB"],
  ]) {
    const response = await call(body, headers);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(cause)]);
  }
});

test("Respond sends no file that a caller only named", async () => {
  const file = await server.api.files.upload(new Blob(["private"]));
  const { call } = await stored({}, respond({ bodyType: "file" }));
  expect((await call(JSON.stringify(file))).status).toBe(500);
});

test("an HTTP step stores an answer that is a file, and its recording holds no bytes", async () => {
  const answers = {
    "/zip": { headers: { ...BYTES, "content-encoding": "gzip" }, body: gzipSync(LARGE) },
    "/csv": {
      headers: { "content-type": "text/csv", "content-disposition": "attachment; filename=a.csv" },
      body: "a,b",
    },
    "/json": { json: { a: 1 } },
    "/cut": { headers: { ...BYTES, "content-encoding": "gzip" }, body: gzipSync(LARGE).subarray(0, 9000) },
    "/huge": { headers: BYTES, body: Buffer.alloc(3_200_000) },
  };
  const web = await ownUpstream(({ path }) => answers[path]);
  const get = (path) => run(http({ url: web.url + path, files: "stored" }));
  const { id, output } = await get("/zip");
  expect(LARGE.equals(await server.api.files.read(output.id))).toBe(true);
  expect(JSON.stringify(await server.api.runs.calls(id)).length).toBeLessThan(1000);
  expect((await server.api.replay.toTest(id)).expected).toEqual(output);
  expect((await get("/csv")).output).toMatchObject({ filename: "a.csv", contentType: "text/csv", size: 3 });
  expect((await get("/json")).output).toEqual({ a: 1 });
  expect((await get("/cut")).error.message).toContain("damaged or cut off");
  expect((await get("/huge")).error.message).toContain("limit of 3 MB");
});

test("an HTTP step sends a file, again after a redirect, and a form with files", async () => {
  const web = await ownUpstream(({ path }) => (path === "/old" ? { status: 307, headers: { location: "/new" } } : {}));
  const file = await server.api.files.upload(new Blob([LARGE], { type: "application/zip" }), 'a"\r\n.zip');
  expect((await run(http({ method: "PUT", url: `${web.url}/old`, bodyType: "file" }), file)).error).toBe(null);
  expect(web.requests[1].headers).toMatchObject({ ...BYTES, "content-length": "2500000" });
  expect(web.requests[1].bytes.equals(LARGE)).toBe(true);

  const body = { doc: "{{input}}", count: 2, none: null, more: { a: 1 } };
  const headers = { "Content-Type": "multipart/form-data" };
  const inline = fileValue("b.txt", "text/plain\r\nX: y", Buffer.from("hat"));
  await run(http({ method: "POST", url: web.url, bodyType: "multipart", body, headers }), [file, inline]);
  const { bytes, headers: sent } = web.requests[2];
  const form = await new Response(bytes, { headers: sent }).formData();
  expect([...form].map(([name, value]) => [name, value.name ?? value, value.size])).toEqual([
    ["doc", 'a"\r\n.zip', 2_500_000],
    ["doc", "b.txt", 3],
    ["count", "2", undefined],
    ["more", '{"a":1}', undefined],
  ]);
  const { steps } = await run(http({ method: "POST", url: web.url, body: "{{input}}" }), file);
  expect(steps.call.warnings).toEqual([expect.stringContaining("not its bytes")]);
  const { error } = await run(http({ method: "PUT", url: web.url, bodyType: "file" }), { doc: file });
  expect(error.message).toBe('The body must be a file, and it has one in its field "doc".');
});

test("the n8n style reads a stored file under binary, and Respond takes one from there", async () => {
  const code = `const text = (await this.helpers.getBinaryDataBuffer(0, "doc")).toString()
return [{ json: { text, name: $binary.doc.fileName }, binary: $binary }]`;
  const answer = {
    bodyType: "file",
    body: "{{last_output[0].binary.doc}}",
    headers: { said: "{{last_output[0].json}}" },
  };
  const { call } = await stored({}, js(code, { style: "n8n" }), respond(answer));
  const response = await call(formOf([["doc", new File(["hat"], "a.txt")]]), {});
  expect([await response.text(), response.headers.get("said")]).toEqual(["hat", '{"text":"hat","name":"a.txt"}']);
});

test("the API never serves a file under its own type", async () => {
  const { id } = await server.api.files.upload(new Blob(["<script>"], { type: "text/html" }), "a.html");
  const { token } = await server.join("viewer");
  const { headers } = await fetch(`${server.url}/api/v1/files/${id}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(Object.fromEntries(headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment",
    "x-content-type-options": "nosniff",
  });
});

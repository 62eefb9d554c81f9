import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { parseJson } from "@/lib/flow/json-text";
import { respond, webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();
const JSON_TYPE = "application/json";
const FORM = "application/x-www-form-urlencoded";

let call;
beforeAll(
  async () => void ({ call } = await server.publish(webhook({ rawBody: true }, respond({ body: "{{event}}" })))),
);

async function post(body, type?, headers?, suffix?) {
  const bytes = typeof body === "string" ? Buffer.from(body) : body;
  const response = await call(bytes, { ...(type && { "content-type": type }), ...headers }, suffix);
  return { status: response.status, ...parseJson(await response.text()) };
}

const latin1 = (text) => Buffer.from(text, "latin1");

test.each([
  ["JSON with a byte-order mark", '\uFEFF{"a":"é"}', JSON_TYPE, { a: "é" }],
  ["a big integer", '{"id":12345678901234567890}', "application/vnd.api+json", { id: 12345678901234567890n }],
  ["null", "null", JSON_TYPE, null],
  ["nothing", "", JSON_TYPE, {}],
  ["a blank line", "\r\n", JSON_TYPE, {}],
  ["JSON in UTF-16", Buffer.from('\uFEFF{"a":"é"}', "utf16le"), `${JSON_TYPE}; charset=utf-16`, { a: "é" }],
  ["JSON in Windows-1252", latin1('{"a":"\x80é"}'), 'Application/JSON; Charset="windows-1252"', { a: "€é" }],
  ["JSON with no type", '{"a":1}', undefined, { a: 1 }],
  ["JSON as curl labels it", '{"a":"x=1&y"}', FORM, { a: "x=1&y" }],
  [
    "a form",
    "a=S%C3%A3o+Paulo&t=1&t=2&e=&p=5%&q=1%2B1\n",
    FORM,
    { a: "São Paulo", t: ["1", "2"], e: "", p: "5%", q: "1+1" },
  ],
  ["a form that was not escaped", "\uFEFFa=São", FORM, { a: "São" }],
  ["a form in Latin-1", "a=S%E3o", `${FORM}; charset=iso-8859-1`, { a: "São" }],
  ["text that looks like JSON", '{"a":1}', "text/plain", '{"a":1}'],
  ["CSV with a byte-order mark", "\uFEFFa;b\r\n", "text/csv", "a;b\r\n"],
  ["XML", "<a/>", "application/soap+xml", "<a/>"],
  ["bytes", latin1("\xff\x00"), "image/png", { filename: null, contentType: "image/png", size: 2, base64: "/wA=" }],
])("%s", async (_, body, type, expected) => {
  expect((await post(body, type)).body).toEqual(expected);
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a body compressed with %s", async (encoding, compress) => {
  expect((await post(compress("[1]"), JSON_TYPE, { "content-encoding": encoding })).body).toEqual([1]);
});

test("multipart fields and files", async () => {
  const form = new FormData();
  form.append("note", "é".repeat(600_000));
  form.append("files", new Blob(["a,b"], { type: "text/csv" }), "größe.csv");
  form.append("files", new Blob([]), "empty.bin");
  const { body } = await post(form);
  expect(body.note).toHaveLength(600_000);
  expect(body.files).toEqual([
    { filename: "größe.csv", contentType: "text/csv", size: 3, base64: "YSxi" },
    { filename: "empty.bin", contentType: "application/octet-stream", size: 0, base64: "" },
  ]);
});

test("the raw body is kept as it was sent", async () => {
  expect((await post('\uFEFF{ "a":  1 }', JSON_TYPE)).rawBody).toBe('\uFEFF{ "a":  1 }');
  expect((await post(latin1("\xff\x00"), "image/png")).rawBody).toBe("/wA=");
});

test("the query and headers arrive, without Runnel's own cookies", async () => {
  const headers = { "X-Shop": "north", cookie: "runnel.session_token=s; theirs=1; __Secure-runnel.x=s" };
  const event = await post("", undefined, headers, "?a=1&a=2&b=%C3%A9&constructor=c");
  expect(event.query).toEqual({ a: ["1", "2"], b: "é", constructor: "c" });
  expect(event.headers).toMatchObject({ "x-shop": "north", cookie: "theirs=1" });
});

const CUT_OFF = '--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\nhalf';

test.each([
  ['{"a":', JSON_TYPE, {}, 400, "line 1, column 6"],
  [latin1('{"a":"é"}'), JSON_TYPE, {}, 400, "charset"],
  ["a=S%E3o", FORM, {}, 400, "charset"],
  ["{}", `${JSON_TYPE}; charset=klingon`, {}, 415, "klingon"],
  ["{}", "json", {}, 415, "Content-Type"],
  ["{}", JSON_TYPE, { "content-encoding": "gzip" }, 400, "gzip"],
  ["{}", JSON_TYPE, { "content-encoding": "rot13" }, 415, "rot13"],
  ["x", "multipart/form-data", {}, 400, "Boundary"],
  [CUT_OFF, "multipart/form-data; boundary=b", {}, 400, "Unexpected end"],
])("%j as %s is refused with its cause", async (body, type, headers, status, cause) => {
  expect(await post(body, type, headers)).toMatchObject({ status, error: { message: expect.stringContaining(cause) } });
});

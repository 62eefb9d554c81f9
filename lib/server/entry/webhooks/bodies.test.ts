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
  ["JSON in a charset that has no such name", '{"a":"é"}', `${JSON_TYPE}; charset=utf8mb4`, { a: "é" }],
  ["JSON with its type twice", "[1]", `${JSON_TYPE}, ${JSON_TYPE}`, [1]],
  ["JSON with a type that is none", "[1]", "json", [1]],
  ["JSON in UTF-16 as curl labels it", Buffer.from("\uFEFF[1]", "utf16le"), FORM, [1]],
  ["CSV in UTF-16", Buffer.from("\uFEFFé", "utf16le"), "text/csv", "é"],
  [
    "CSV that is not UTF-8",
    latin1("é"),
    "text/csv",
    { filename: null, contentType: "text/csv", size: 1, base64: "6Q==" },
  ],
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

const MULTIPART = "multipart/form-data; boundary=b";
const multipart = (rest) => latin1(`--b\r\nContent-Disposition: form-data; ${rest}\r\n--b--\r\n`);
const file = (filename, contentType, base64) => ({ filename, contentType, size: atob(base64).length, base64 });

test.each([
  ["\r\nContent-Type: text/plain; charset=windows-1251", "\xcf\xe8\xf0", "Пир"],
  ["\r\nContent-Type: text/plain; charset=Shift_JIS", "\x93\xfa", "日"],
  ["\r\nContent-Type: application/json", "[1]", "[1]"],
  ["", "", ""],
  ["", "\xe9", file(null, "application/octet-stream", "6Q==")],
  ["\r\nContent-Type: image/png", "\x89P", file(null, "image/png", "iVA=")],
  ['; filename=""\r\nContent-Type: application/octet-stream', "", null],
  ["; filename=My Report.txt\r\nContent-Type: text/plain", "a", file("My Report.txt", "text/plain", "YQ==")],
  ['; filename="C:\\dir\\a %22b%22.txt"', "a", file('a "b".txt', "application/octet-stream", "YQ==")],
  ['; filename="a \\"b\\".txt"', "a", file('a "b".txt', "application/octet-stream", "YQ==")],
])("a part with %j and %j", async (head, content, expected) => {
  expect((await post(multipart(`name="p"${head}\r\n\r\n${content}`), MULTIPART)).body).toEqual({ p: expected });
});

test.each([
  ["?name=Ren%E9e", '"name" in the query'],
  ["/Ren%E9e", "The path"],
])("%s is refused, since it is not UTF-8", async (suffix, where) => {
  const message = expect.stringContaining(where);
  expect(await post("", undefined, {}, suffix)).toMatchObject({ status: 400, error: { message } });
});

test("the raw body is kept as it was sent", async () => {
  expect((await post('\uFEFF{ "a":  1 }', JSON_TYPE)).rawBody).toBe('\uFEFF{ "a":  1 }');
  expect((await post(latin1("\xff\x00"), "image/png")).rawBody).toBe("/wA=");
});

test("the query and headers arrive, without Runnel's own cookies", async () => {
  const headers = { "X-Shop": "n\xc3\xb6rth", cookie: "runnel.session_token=s; theirs=1; __Secure-runnel.x=s" };
  const event = await post("", undefined, headers, "?a=1&a=2&b=%C3%A9&constructor=c");
  expect(event.query).toEqual({ a: ["1", "2"], b: "é", constructor: "c" });
  expect(event.headers).toMatchObject({ "x-shop": "nörth", cookie: "theirs=1" });
});

const CUT_OFF = '--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\nhalf';

test.each([
  ['{"a":', JSON_TYPE, {}, 400, "line 1, column 6"],
  [latin1('{"a":"é"}'), JSON_TYPE, {}, 400, "charset"],
  ["a=S%E3o", FORM, {}, 400, "charset"],
  ["{}", JSON_TYPE, { "content-encoding": "gzip" }, 400, "gzip"],
  ["{}", JSON_TYPE, { "content-encoding": "rot13" }, 415, "rot13"],
  ["x", "multipart/form-data", {}, 400, "no boundary"],
  [CUT_OFF, "multipart/form-data; boundary=b", {}, 400, "closing boundary"],
  [multipart(`name="f"; filename="\xe9"\r\n\r\n`), MULTIPART, {}, 400, "not UTF-8"],
  [multipart(`filename="f"\r\n\r\n`), MULTIPART, {}, 400, "multipart body"],
])("%j as %s is refused with its cause", async (body, type, headers, status, cause) => {
  expect(await post(body, type, headers)).toMatchObject({ status, error: { message: expect.stringContaining(cause) } });
});

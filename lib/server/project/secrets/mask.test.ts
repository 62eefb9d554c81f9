import fc from "fast-check";
import { expect, test } from "vitest";
import { createMask } from "./mask";

const SECRET = `k3y/with "odd" & é+signs'`;
const mask = createMask([SECRET, "12345678"]);

test.each([
  SECRET,
  encodeURIComponent(SECRET),
  new URLSearchParams({ "": SECRET }).toString().slice(1),
  JSON.stringify(SECRET).slice(1, -1),
  Buffer.from(SECRET).toString("base64"),
  Buffer.from(SECRET).toString("hex"),
  "k3y/with &quot;odd&quot; &amp; é+signs&#39;",
])("%s is masked in text and in bytes", (form) => {
  expect(mask.text(`<${form}>`)).toBe("<***>");
  expect(mask.bytes(Buffer.from(`ü<${form}>`)).toString()).toBe("ü<***>");
});

test("it is masked wherever it lies inside Base64", () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), fc.constantFrom("base64", "base64url"), (before, after, encoding) => {
      const encoded = Buffer.from(before + SECRET + after).toString(encoding);
      expect(encoded.length - mask.text(encoded).length).toBeGreaterThan(SECRET.length);
    }),
    { seed: 1 },
  );
});

test("JSON stays JSON, however it escapes the secret", () => {
  const escaped = [...SECRET].map((sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");
  const body = Buffer.from(`{"a": "${escaped}", "${escaped}": 12345678, "big": 9007199254740993}`);
  expect(mask.bytes(body).toString()).toBe(`{"a":"***",${JSON.stringify(SECRET)}:"***","big":9007199254740993}`);
});

test("keys are masked only in what is shown", () => {
  expect(createMask([SECRET], { inKeys: true }).json({ [SECRET]: 1 })).toEqual({ "***": 1 });
});

test("what holds no secret is left as it is", () => {
  const [value, body] = [{ list: [1, "k3y"] }, Buffer.from('{ "a": "\\n" }')];
  expect(mask.json(value)).toBe(value);
  expect(mask.bytes(body)).toBe(body);
});

test.each([
  { jsonDepth: 1, jsonValues: 100 },
  { jsonDepth: 100, jsonValues: 3 },
])("a body past %o is not parsed, and still gives no secret away", (limits) => {
  const masked = (last) => mask.bytes(Buffer.from(`[[1, 2], "\\n", "${last}"]`), limits).toString();
  expect(masked("12345678")).toBe('[[1, 2], "\\n", "***"]');
  expect(() => masked("1234\\u0035678")).toThrow("too large to mask a secret in");
});

import { createRequire } from "node:module";
import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "./testing/value-of";

const AsyncFunction = (async () => {}).constructor;
const MODULES = ["crypto", "querystring", "url"];

// Each gives what Node.js gives.
const CALLS = String.raw`
["md5", "sha1", "SHA256", "sha512"].map((name) => crypto.createHash(name).update("é").update("ff", "hex").digest("base64url"))
["md5", "sha384"].map((name) => crypto.createHmac(name, new Uint16Array([1, 2])).update(Buffer.from("a")).digest("hex"))
crypto.pbkdf2Sync("pass", "salt", 1000, 40, "sha256").toString("hex")
new Promise((done) => crypto.pbkdf2("p", "s", 2, 8, "sha1", (error, key) => done([error, key.toString("hex")])))
[crypto.randomBytes(70000).length, crypto.randomInt(5, 6), Buffer.isBuffer(crypto.createHash("sha1").digest())]
[Buffer.from("é€").toString("base64"), Buffer.from("_-8", "base64url").toString("hex"), Buffer.byteLength("_-8", "base64url")]
Buffer.concat([Buffer.from([1]), Buffer.from("0203", "hex")]).subarray(1).toString("hex")
({ ...querystring.parse("a=1&a=2&b=%C3%A9+x&c&d=100%") })
[querystring.stringify({ a: [1, "é &"], b: null, c: true }), querystring.escape("a b"), querystring.unescape("a+b%20&%")]
[url.parse("https://u@a.test:8/p?x=1#h").pathname, url.parse("/?x=1", true).query.x, url.resolve("https://a.test/a/b", "../c")]
[url.format({ protocol: "https", host: "a.test", query: { q: "a b" } }), url.format(new url.URL("https://a.test"))]
new Blob(["é", new Uint8Array([33]), new Blob(["x"])], { type: "Text/Plain" }).slice(0, -1).text()
((file) => [file.name, file.size, file.type, file instanceof Blob])(new File(["é"], "a.txt", { type: "a/B" }))
((form) => (form.append("a", 1), form.append("b", new Blob([])), form.append("a", 2), form.set("a", 3), [[...form.keys()], form.getAll("a"), form.get("b").name, form.get("c")]))(new FormData())
new Response(new Blob(["a"], { type: "a/b" })).blob().then(async (blob) => [blob.type, await blob.text()])`
  .trim()
  .split("\n");

describe.each(JS_RUNTIMES)("Node.js's modules and Blob on %s", (runtime) => {
  const features = { fetch: true };

  it("answer as Node.js does", async () => {
    const body = `return Promise.all([${CALLS.join(",\n")}])`;
    const imports = MODULES.map((name) => `import ${name} from "node:${name}"\n`).join("");
    const expected = await AsyncFunction(...MODULES, body)(...MODULES.map(createRequire(import.meta.url)));
    expect(await valueOf(runtime, imports + body, { features })).toEqual(expected);
  });

  it("send a form that a server reads back, the same each time", async () => {
    const code = `const form = new FormData()
      form.append('a"b', "é\\nx"); form.append("f", new Blob([new Uint8Array([0, 255])]), "ü.bin")
      const request = new Request("https://a.test", { method: "POST", body: form })
      return [request.headers.get("content-type"), await request.bytes()]`;
    const [type, base64] = await valueOf(runtime, code, { features });
    const form = await new Response(Buffer.from(base64, "base64"), { headers: { "content-type": type } }).formData();
    expect([form.get('a"b'), form.get("f").name]).toEqual(["é\r\nx", "ü.bin"]);
    expect([...new Uint8Array(await form.get("f").arrayBuffer())]).toEqual([0, 255]);
    expect(await valueOf(runtime, code, { features })).toEqual([type, base64]);
  });

  it.each([
    ['import crypto from "crypto"; crypto.createCipheriv()', "crypto has no createCipheriv. The Container runtime"],
    ['import { pbkdf2Sync } from "crypto"; pbkdf2Sync("", "", 1e9, 8, "sha1")', "at most a million rounds"],
    ["const { load: open } = require('cheerio')", 'Use an import: import { load as open } from "cheerio"'],
  ])("say what to do about %s", async (code, message) => {
    await expect(valueOf(runtime, code)).rejects.toThrow(message);
  });

  it("have no Buffer where the style has none", async () => {
    expect(await valueOf(runtime, "return typeof Buffer", { features: { withoutBuffer: true } })).toBe("undefined");
  });
});

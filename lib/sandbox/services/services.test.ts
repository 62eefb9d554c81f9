import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { buildSync } from "esbuild";
import { expect, it } from "vitest";
import { callService } from ".";
import { Tape } from "../tape";
import { signatureServices } from "./signatures";

const ask = (name, ...args) => JSON.parse(callService(name, JSON.stringify(args), signatureServices));

it("answers in en-US and UTC on a host that is set otherwise and, like a page on plain HTTP, has little crypto", () => {
  const contents = `
    import { callService } from "./index"
    const ask = (name, ...args) => JSON.parse(callService(name, JSON.stringify(args)))
    const getRandomValues = crypto.getRandomValues.bind(crypto)
    Object.defineProperty(globalThis, "crypto", { value: { getRandomValues } })
    console.log(JSON.stringify([
      new Date(0).toLocaleString(),
      ask("intlDate", "toLocaleDateString", 0, [], {}),
      ask("intl", '["DateTimeFormat",["zz"],{}]', "format", [0]),
      ask("intlCase", "toLocaleUpperCase", "i", []),
      ask("uuid").length,
      ask("digest", "SHA-256", "abc").length,
    ]))`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [bundle] = buildSync({ stdin, bundle: true, write: false, platform: "browser" }).outputFiles;
  const env = { LC_ALL: "tr_TR.UTF-8", TZ: "America/Lima" };
  const output = execFileSync(process.execPath, ["-"], { input: bundle.text, env, encoding: "utf8" });
  expect(JSON.parse(output)).toEqual(["31.12.1969 19:00:00", "1/1/1970", "1/1/1970", "I", 36, 32]);
});

it("does only what it lists", () => {
  expect(() => ask("constructor")).toThrow("There is no service named constructor");
  expect(() => ask("intl", '["Collator",[],{}]', "constructor", [])).toThrow("Intl has no constructor");
  expect(() => ask("intl", '["Locale",[],{}]', "resolvedOptions", [])).toThrow("Intl has no Locale");
  expect(() => ask("intlDate", "setTime", 0, [], {})).toThrow("Intl has no setTime");
});

it("salts a PSS signature from the run's key", () => {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const request = JSON.stringify([{ key, hash: "SHA-256", data: "a", pss: true }]);
  const sign = (tape) => callService("sign", request, signatureServices, tape);
  const first = new Tape();
  const signature = sign(first);
  expect(sign(new Tape({ readings: first.whole() }))).toBe(signature);
  expect(sign(new Tape())).not.toBe(signature);
});

it("bounds the work that one call can cause", () => {
  expect(() => ask("random", 65_537)).toThrow(RangeError);
  const key = { kty: "RSA", n: Buffer.alloc(2048, 255).toString("base64url"), e: "AQAB" };
  expect(() => ask("describeKey", key)).toThrow("at most 8192 bits");
});

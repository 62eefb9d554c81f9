// Tokens cross between the sandbox and jsonwebtoken on Node.js's own crypto, in both directions.
import { generateKeyPairSync } from "node:crypto";
import { rootCertificates } from "node:tls";
import jwt from "jsonwebtoken";
import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "./testing/value-of";

const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 });
const ec = (namedCurve) => generateKeyPairSync("ec", { namedCurve });
const pem = (key, type = key.type === "public" ? "spki" : "pkcs8") => key.export({ type, format: "pem" });
const jwk = (key) => ({ key: key.export({ format: "jwk" }), format: "jwk" });
const both = ({ privateKey, publicKey }, write = pem) => [write(privateKey), write(publicKey)];

const p384 = ec("P-384");
const CASES = [
  ["HS256", "text", "sécret", "sécret"],
  ["HS384", "text", "k", "k"],
  ["HS512", "long text", "k".repeat(300), "k".repeat(300)],
  ["RS256", "PKCS #8", ...both(rsa)],
  ["RS384", "PKCS #1", ...both(rsa, (key) => pem(key, "pkcs1"))],
  ["RS512", "a JWK", ...both(rsa, jwk)],
  ["PS256", "PKCS #8", ...both(rsa)],
  ["ES256", "PKCS #8", ...both(ec("P-256"))],
  ["ES256", "a JWK", ...both(ec("P-256"), jwk)],
  ["ES384", "SEC 1", pem(p384.privateKey, "sec1"), pem(p384.publicKey)],
  ["ES512", "PKCS #8", ...both(ec("P-521"))],
];

describe.each(JS_RUNTIMES)("jsonwebtoken on %s", (runtime) => {
  const run = (code, input) =>
    valueOf(
      runtime,
      `import jwt, { sign, verify, decode } from "jsonwebtoken"
       const refusal = (act) => { try { return act() } catch (error) { return error.message } }
       ${code}`,
      { input },
    );

  it.each(CASES)("%s with a key as %s", async (algorithm, _, privateKey, publicKey) => {
    const claims = { name: "Zoë 😀", iat: 1 };
    const token = jwt.sign(claims, privateKey, { algorithm });
    const [header, , signature] = token.split(".");
    const forged = [header, Buffer.from('{"name":"admin"}').toString("base64url"), signature].join(".");
    const [signed, ...checked] = await run(
      `const { claims, algorithm, privateKey, publicKey, token, forged } = input
       return [sign(claims, privateKey, { algorithm }), verify(token, publicKey), refusal(() => verify(forged, publicKey))]`,
      { claims, algorithm, privateKey, publicKey, token, forged },
    );
    expect(jwt.verify(signed, publicKey, { algorithms: [algorithm] })).toEqual(claims);
    expect(checked).toEqual([claims, "invalid signature"]);
  });

  it("takes a key that is indented, or has its line breaks written out", async () => {
    const keys = ["\r\n    ", "\\n"].map((lineBreak) => pem(rsa.privateKey).replaceAll("\n", lineBreak));
    const tokens = await run(`return input.map((key) => sign({ iat: 1 }, key, { algorithm: "RS256" }))`, keys);
    expect(tokens).toEqual(Array(2).fill(jwt.sign({ iat: 1 }, rsa.privateKey, { algorithm: "RS256" })));
  });

  it("reads the key of a certificate", async () => {
    const token = jwt.sign({}, rsa.privateKey, { algorithm: "RS256" });
    const certificates = rootCertificates.slice(0, 40);
    const expected = certificates.map((certificate) => {
      try {
        return jwt.verify(token, certificate);
      } catch (error) {
        return error.message;
      }
    });
    const code = "return input.certificates.map((certificate) => refusal(() => verify(input.token, certificate)))";
    expect(await run(code, { token, certificates })).toEqual(expected);
  });

  it("never takes a public key for an HMAC secret, even one that it cannot read", async () => {
    const keys = [rsa, generateKeyPairSync("ed25519")].map(({ publicKey }) => pem(publicKey));
    const input = keys.map((key) => [jwt.sign({}, key), key]);
    expect(await run("return input.map(([token, key]) => refusal(() => verify(token, key)))", input)).toEqual([
      "invalid algorithm",
      "secretOrPublicKey is not valid key material",
    ]);
  });

  it("checks expiry, decodes, and calls back", async () => {
    const code = `const token = await new Promise((resolve) => sign({ iat: 1 }, "k", { expiresIn: "2m" }, (_, signed) => resolve(signed)))
      const error = await new Promise((resolve) => verify(token, "k", resolve))
      return [decode(token), error instanceof jwt.TokenExpiredError]`;
    expect(await run(code)).toEqual([{ iat: 1, exp: 121 }, true]);
  });
});

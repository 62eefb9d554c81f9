import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "@/lib/script/libraries/testing/value-of";

const AsyncFunction = (async () => {}).constructor;
const PREAMBLE = `
  const nameOfError = async (run) => { try { await run(); return "no error" } catch (error) { return error.name } }
  const utf8 = (text) => new TextEncoder().encode(text)
  const list = (buffer) => [...new Uint8Array(buffer)]
`;

/** Each must give in the sandbox what it gives on Node.js's own globals. */
const CASES = {
  "URL parts": `const url = new URL("../c d?q=é&r=1+2#h", "https://me:pw@Bücher.test:443/a/b/")
    return [url.href, url.origin, url.host, url.pathname, url.username, url.searchParams.get("r"), JSON.stringify(url)]`,
  "URL and its searchParams stay in step": `const url = new URL("http://[::1]:80/?b=2")
    url.searchParams.append("a", "x y&z"); url.searchParams.sort(); url.port = "8080"
    return [url.href, url.searchParams instanceof URLSearchParams, url.searchParams.size]`,
  "an invalid URL": `return [await nameOfError(() => new URL("nope")), URL.canParse("nope"), URL.canParse("/a", "https://b.test")]`,
  URLSearchParams: `const params = new URLSearchParams({ a: 1, "ü": "😀" }); params.append("a", "2")
    return [String(params), params.getAll("a"), Object.fromEntries(params), [...new URLSearchParams("?x=%zz&y")]]`,
  "UTF-8 both ways": `return [list(utf8("a\\0é😀\\ud800")), new TextDecoder().decode(Uint8Array.of(0xef, 0xbb, 0xbf, 0x61, 0xff))]`,
  "decoding a stream": `const decoder = new TextDecoder(), bytes = utf8("😀")
    return [decoder.decode(bytes.slice(0, 2), { stream: true }), decoder.decode(bytes.slice(2))]`,
  "other encodings": `return [["utf-16le", [0xac, 0x20]], ["iso-8859-2", [0xb1]], ["shift_jis", [0x82, 0xa0]]]
    .map(([label, bytes]) => new TextDecoder(label).decode(Uint8Array.from(bytes)))`,
  "refusals to decode": `return [await nameOfError(() => new TextDecoder("klingon")),
    await nameOfError(() => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff)))]`,
  Base64: `return [btoa("\\0ÿ"), atob(" AP8\\n"), btoa(12), await nameOfError(() => btoa("€")), await nameOfError(() => atob("*"))]`,
  structuredClone: `const from = { at: new Date(5), map: new Map([[1, new Set([2])]]), re: /a/gi, bytes: Uint8Array.of(7), error: new RangeError("x") }
    from.self = from
    const to = structuredClone(from)
    return [to !== from, to.self === to, to.at.getTime(), [...to.map.get(1)], String(to.re), to.bytes[0], to.error instanceof RangeError]`,
  "what cannot be cloned": `try { structuredClone({ f() {} }) } catch (error) { return [error.name, error instanceof DOMException] }`,
  DOMException: `const error = new DOMException("gone", "AbortError"); return [error.name, error.message, error.code, error instanceof Error]`,
  events: `const target = new EventTarget(), seen = []
    target.addEventListener("a", (event) => { seen.push(event.type, event.target === target); event.preventDefault() }, { once: true })
    return [target.dispatchEvent(new Event("a", { cancelable: true })), target.dispatchEvent(new Event("a")), seen]`,
  aborting: `const controller = new AbortController(), { signal } = controller, seen = [signal.aborted]
    signal.onabort = () => seen.push(signal.reason.name)
    const any = AbortSignal.any([signal])
    controller.abort(); controller.abort("again")
    return [seen, any.aborted, AbortSignal.abort("why").reason, await nameOfError(() => signal.throwIfAborted())]`,
  "AbortSignal.timeout": `const signal = AbortSignal.timeout(1)
    await new Promise((resolve) => signal.addEventListener("abort", resolve)); return signal.reason.name`,
  digests: `return Promise.all(["SHA-1", "sha-256", { name: "SHA-384" }, "SHA-512"].map(async (hash) =>
    list(await crypto.subtle.digest(hash, utf8("é".repeat(20000)).subarray(3)))))`,
  HMAC: `const { subtle } = crypto, params = { name: "HMAC", hash: "SHA-256" }
    const key = await subtle.importKey("raw", utf8("ÿ?>secret"), params, true, ["sign", "verify"])
    const { k, alg } = await subtle.exportKey("jwk", key)
    const again = await subtle.importKey("jwk", { kty: "oct", k }, params, false, ["verify"])
    const mac = await subtle.sign("HMAC", key, utf8("a"))
    const made = await subtle.generateKey({ name: "HMAC", hash: "SHA-512" }, true, ["sign"])
    return [list(mac), k, alg, key.algorithm, await subtle.verify("HMAC", again, mac, utf8("a")), await subtle.verify("HMAC", key, mac, utf8("b")),
      (await subtle.exportKey("raw", made)).byteLength, await nameOfError(() => subtle.sign("HMAC", again, mac))]`,
  "crypto's refusals": `return Promise.all([() => crypto.subtle.digest("MD5", utf8("")), () => crypto.subtle.digest("SHA-256", "text"),
    () => crypto.getRandomValues(new Float32Array(1)), () => crypto.getRandomValues(new Uint8Array(65537))].map(nameOfError))`,
  "getRandomValues fills only its view": `const all = new Uint32Array(8); crypto.getRandomValues(all.subarray(2, 6))
    return [all[0], all[1], all[6], all[7], all.some(Boolean)]`,
  "performance.now": `const before = performance.now(); await new Promise((resolve) => setTimeout(resolve, 5)); return performance.now() > before`,
};

describe.each(JS_RUNTIMES)("the everyday globals on %s", (runtime) => {
  it.each(Object.entries(CASES))("%s", async (_, code) => {
    expect(await valueOf(runtime, PREAMBLE + code)).toEqual(await AsyncFunction(PREAMBLE + code)());
  });

  it("draws different random values in each run", async () => {
    const draw = () => valueOf(runtime, "return [crypto.randomUUID(), crypto.getRandomValues(new Uint8Array(16))]");
    const [first, second] = [await draw(), await draw()];
    expect(first[0]).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(new Set([...first, ...second]).size).toBe(4);
  });

  it("loads a global that the source does not name, and leaves nothing else behind", async () => {
    const code = `const before = Object.getOwnPropertyNames(globalThis).length
      const types = input.map((name) => typeof globalThis[name])
      return [types, Object.getOwnPropertyNames(globalThis).length - before]`;
    const input = ["URL", "TextDecoder", "structuredClone", "AbortSignal"];
    expect(await valueOf(runtime, code, { input })).toEqual([input.map(() => "function"), 0]);
  });

  it("lets a script replace a global for its own run only", async () => {
    expect(await valueOf(runtime, "globalThis.URL = 1; return URL")).toBe(1);
    expect(await valueOf(runtime, "return typeof URL")).toBe("function");
  });
});

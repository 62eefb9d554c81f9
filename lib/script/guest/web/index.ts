// The everyday globals that a bare JavaScript engine lacks.
import { GLOBAL_PARTS } from "@/lib/script/library-catalog";
import type { GuestHost } from "../host";
import { ask } from "./ask";
import { createCrypto } from "./crypto";
import { defineHidden, defineLazyGlobal } from "./define";

function createBase64(host: GuestHost) {
  function convert(name: "atob" | "btoa", text: unknown, problem: string): string {
    const result = ask(host, name, `${text}`);
    if (result === null) throw new DOMException(problem, "InvalidCharacterError");
    return result;
  }
  return {
    atob: (text: unknown) => convert("atob", text, "The text given to atob is not valid Base64"),
    btoa: (text: unknown) =>
      convert("btoa", text, "btoa takes only characters up to U+00FF. Encode other text with TextEncoder first."),
  };
}

function createPerformance(host: GuestHost) {
  // Counting from first use keeps the age of the sandbox's process from the script.
  const startedAtMs = ask(host, "clock");
  return { timeOrigin: Date.now(), now: () => Math.round((ask(host, "clock") - startedAtMs) * 10) / 10 };
}

export function installWeb(host: GuestHost): void {
  for (const [part, names] of Object.entries(GLOBAL_PARTS))
    for (const name of names) defineLazyGlobal(name, () => (host.require(part) as Record<string, unknown>)[name]);
  defineHidden(globalThis, { ...createBase64(host), crypto: createCrypto(host) });
  let clock: ReturnType<typeof createPerformance> | undefined;
  // Libraries look for `performance` while they load, which is too early to read the clock.
  const performance = {
    now: () => (clock ??= createPerformance(host)).now(),
    get timeOrigin() {
      return (clock ??= createPerformance(host)).timeOrigin;
    },
  };
  defineHidden(globalThis, { performance });
}

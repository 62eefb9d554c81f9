import { expect } from "vitest";
import type { Client } from "@/lib/sdk";
import { step } from "./flows";
import { PATIENTLY } from "./use-server";

export const DAY_MS = 86_400_000;

export const post = (key: string, url: string, body: unknown) => step(key, "http", { method: "POST", url, body });
export const pause = (delayMs: unknown = DAY_MS, key = "pause") => step(key, "wait", { delayMs });
export const ask = (config = {}, key = "ok") => step(key, "approval", { title: "Go on?", ...config });
export const calling = (flowId: string, config = {}, key = "child") => step(key, "flow", { flowId, ...config });

/** Edges are written `from>to`, or `from.port>to`. */
export const graph = (steps: object[], ...edges: string[]) => ({
  steps,
  edges: edges.map((edge) => {
    const [source = "", to] = edge.split(">");
    const [from, port] = source.split(".");
    return { from, to, ...(port && { port }) };
  }),
});

/** A flow whose trigger is `start`. */
export const wired = (trigger: object, steps: object[], ...edges: string[]) => ({
  runnel: 1,
  name: "Test",
  ...graph([step("start", "trigger", trigger), ...steps], ...edges),
});

export const postJson = (url: string, body: unknown, headers = {}) =>
  fetch(url, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  });

/** The run, once it matches. */
export async function reached({ runs }: Client, id: string, wanted: object) {
  await expect.poll(() => runs.get(id), { ...PATIENTLY, interval: 25 }).toMatchObject(wanted);
  return runs.get(id);
}

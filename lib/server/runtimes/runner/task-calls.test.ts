import { expect, test, vi } from "vitest";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { OpenCalls } from "../open-calls";
import { TaskCalls } from "./task-calls";

function open() {
  const bridge = vi.fn(async (_method, input) => (input === "bad" ? Promise.reject(new Error("refused")) : input));
  const calls = new TaskCalls(new OpenCalls(bridge, DEFAULT_SIZE_LIMITS), true, () => {});
  const ask = async (text) => JSON.parse((await calls.call("echo", { json: JSON.stringify(text) })).json);
  return { calls, ask, sent: () => bridge.mock.calls.map(([, input]) => input) };
}

test("a second start gets its answers and refusals in any order, and a new call waits until it has them all", async () => {
  const { calls, ask, sent } = open();
  await Promise.allSettled(["a", "a", "bad"].map(ask));
  expect(calls.rewind()).toBe(true);
  const early = ask("new");
  await expect(ask("bad")).rejects.toThrow("refused");
  expect([await ask("a"), calls.isBehind, sent()]).toEqual(["a", true, ["a", "a", "bad"]]);
  expect([await ask("a"), await early, await ask("a")]).toEqual(["a", "new", "a"]);
  expect(sent()).toEqual(["a", "a", "bad", "new", "a"]);
});

test("large calls are not kept", async () => {
  const { calls, ask } = open();
  await ask("x".repeat(600_000));
  expect(calls.rewind()).toBe(false);
});

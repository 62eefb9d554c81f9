import { PassThrough } from "node:stream";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { dial } from "./dial";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each address answers or refuses after so many milliseconds. No socket is opened. */
function network(delays) {
  const tried = [];
  function open({ host }) {
    const socket = Object.assign(new PassThrough(), { host });
    const { connects, refuses } = delays[host];
    if (connects) setTimeout(() => socket.destroyed || socket.emit("connect"), connects);
    if (refuses) setTimeout(() => socket.destroy(new Error(`refused by ${host}`)), refuses);
    return (tried.push(socket), socket);
  }
  const outcome = dial(Object.keys(delays), 443, open).catch((error) => error);
  return { tried, outcome: vi.runAllTimersAsync().then(() => outcome) };
}

test("a distant address is waited for, though the next one has no route", async () => {
  const { outcome } = network({ "192.0.2.1": { connects: 900 }, "2001:db8::1": { refuses: 1 } });
  expect(await outcome).toMatchObject({ host: "192.0.2.1", destroyed: false });
});

test("a silent family holds up one try, and the loser is closed", async () => {
  const { outcome, tried } = network({ "2001:db8::1": {}, "2001:db8::2": {}, "192.0.2.1": { connects: 10 } });
  expect((await outcome).host).toBe("192.0.2.1");
  expect(tried.map(({ destroyed }) => destroyed)).toEqual([true, false]);
});

test("it ends when all refuse, or none answers", async () => {
  expect((await network({ "192.0.2.1": { refuses: 300 }, "192.0.2.2": { refuses: 1 } }).outcome).errors).toHaveLength(
    2,
  );
  expect((await network({ "192.0.2.1": {} }).outcome).code).toBe("ETIMEDOUT");
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { RunQueue } from "./run-queue";

const never = () => new AbortController().signal;

test("a flow that is stuck, with a full queue behind it, holds up no other", () => {
  const queue = new RunQueue(256, 10);
  let started = 0;
  while (queue.hasRoom("stuck")) if (!queue.enter("stuck", never()).turn) started++;
  expect(started).toBe(224);
  expect(queue.hasRoom("other")).toBe(true);
  expect(queue.enter("other", never()).turn).toBeUndefined();
});

test("whatever the order of arrivals and ends, the limit holds and each flow's runs all start, in order", async () => {
  const moves = fc.array(fc.oneof(fc.constantFrom("a", "b", "c"), fc.nat()), { maxLength: 80, size: "max" });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 12 }), moves, async (maxActive, script) => {
    const queue = new RunQueue(maxActive, Infinity);
    const going = [];
    const [arrived, started] = [0, 1].map(() => ({ a: [], b: [], c: [] }));
    async function play(move, id) {
      if (typeof move === "number") going.splice(move % going.length, 1)[0]?.();
      else {
        const { turn, leave } = queue.enter(move, never());
        arrived[move].push(id);
        void Promise.resolve(turn).then(() => going.push(leave) && started[move].push(id));
      }
      await Promise.resolve();
      expect(going.length).toBeLessThanOrEqual(maxActive);
    }
    for (const [id, move] of script.entries()) await play(move, id);
    while (going.length > 0) await play(0);
    expect(started).toEqual(arrived);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

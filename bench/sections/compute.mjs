import assert from "node:assert/strict";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const N = 33;
const ANSWER = 3_524_578;

function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

export const compute = {
  about: `median time of fib(${N}), as a whole webhook call against a plain call in this Node.js`,
  async measure(server) {
    const call = await server.publish([{ runtime: "v8", code: `${fib}\nresult = fib(input.n)` }]);
    const works = [() => assert.equal(fib(N), ANSWER), () => call({ n: N }, ANSWER)];
    await sampleInTurn(works, { rounds: 3 });
    const [nodeMs, v8Ms] = (await sampleInTurn(works, { rounds: 15, pauseMs: 150 })).map(median);
    return [
      { Where: "Node.js", Time: formatMs(nodeMs), Ratio: "", Target: "" },
      { Where: "A step on v8", Time: formatMs(v8Ms), Ratio: `${(v8Ms / nodeMs).toFixed(2)}×`, Target: "1.5×" },
    ];
  },
};

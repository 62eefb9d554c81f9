// An instrumented script must give the output, the log and the error that the plain one gives.
import fc from "fast-check";
import { expect, test } from "vitest";
import { GROUPS } from "@/e2e/acceptance/index.mjs";
import { MAX_MOMENTS } from "@/lib/script/probe";
import { javascriptPrograms, pythonPrograms } from "./testing/programs";
import { jobOf, probe, rerunOf, runWith } from "./testing/run";

const NEVER = 2 ** 30;
const TRACE = { kind: "trace", maxMoments: MAX_MOMENTS };
// These never stop the script, and between them use each kind of instrumentation.
const OTHERS = [
  { kind: "state", stack: [1], values: [0, 1, 2, 3, 4, 5], until: NEVER },
  { kind: "origin", at: NEVER, frame: NEVER, path: ["n", "a"] },
];

const seen = ({ value, error, logs, warnings }) => ({ value, logs, warnings, error: [error?.message, error?.line] });

async function expectAgreement(job, plain, probes) {
  for (const wanted of probes) {
    const { result, found } = await probe(job, wanted);
    if (!found.isCut) expect(seen(result), `${wanted.kind} of\n${job.source.code}`).toEqual(seen(plain));
  }
}

const mock = {
  url: "http://127.0.0.1:1",
  host: "127.0.0.1:1",
  route: () => ({ url: "http://127.0.0.1:1", calls: [] }),
};

test("on the scripts of the acceptance cases", { tags: "long" }, async () => {
  const compared = new Set();
  const differences = [];
  async function runScript(asked) {
    const job = { ...asked, limits: { ...asked.limits, timeoutMs: Math.min(asked.limits.timeoutMs, 5000) } };
    const plain = await rerunOf(job)();
    // A plain run gives the result of one that meets a limit.
    const isLimited =
      ["timeout", "memory"].includes(plain.error?.reason) || /stack|Recursion/.test(plain.error?.message);
    if (isLimited || job.features.internal || compared.has(job.source.code)) return plain;
    compared.add(job.source.code);
    const roomy = { ...job, limits: { ...job.limits, timeoutMs: 60_000, cpuMs: undefined } };
    await expectAgreement(roomy, plain, [TRACE]).catch((error) => differences.push(error));
    return plain;
  }
  for (const [group, cases] of Object.entries(GROUPS))
    for (const { flow, ctx, expect: wanted } of group === "containers" ? [] : cases({ open: mock, closed: mock })) {
      if (!flow || /timeout|TIMEOUT|memory/.test(JSON.stringify(wanted))) continue;
      await runWith(runScript, flow, ctx);
    }
  for (const difference of differences) expect.soft(difference.actual, difference.message).toEqual(difference.expected);
  expect(compared.size).toBeGreaterThan(100);
});

test.each([
  ["javascript", javascriptPrograms, 40],
  ["typescript", javascriptPrograms, 10],
  ["python", pythonPrograms, 20],
])("on generated programs in %s", async (language, programs, numRuns) => {
  const endings = new Set();
  const agrees = async (code) => {
    const job = jobOf(language, code);
    const plain = await rerunOf(job)();
    endings.add(plain.error?.reason ?? "value");
    await expectAgreement(job, plain, [TRACE, ...OTHERS]);
  };
  await fc.assert(fc.asyncProperty(programs, agrees), { seed: 7, numRuns, endOnFailure: true });
  expect([...endings]).toEqual(expect.arrayContaining(["value", "exception"]));
});

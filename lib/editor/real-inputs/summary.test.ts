import { expect, test } from "vitest";
import { describeShape } from "../completion/suggestion";
import { fieldsOf, itemsOf, shapeAt, shapeOf } from "../shapes/shape";
import { groupFailures, headlineOf, runsThatNowPass, unreachedLines } from "./summary";

const headline = (...verdicts) =>
  headlineOf(
    verdicts.map((verdict) => ({ error: ["fixed", "failing"].includes(verdict) })),
    verdicts.map((verdict) => ({ verdict })),
  );

test("the headline claims no more than was judged", () => {
  expect(headline("fixed", "fixed", "failing", "same")).toBe(
    "2 of 3 failures now pass. No run that succeeded changes.",
  );
  expect(headline("failing")).toBe("1 failure still fails.");
  expect(headline("broken", "changed", "same")).toBe(
    "1 run that succeeded now fails. 1 run that succeeded gives another output.",
  );
  expect(headline("unknown", "same")).toBe("1 cannot be judged in the browser. No other run that succeeded changes.");
});

test("failures are grouped by line and by error, whatever value it quotes", () => {
  const errors = [
    [1, "KeyError: 'net'"],
    [1, "KeyError: 'tax'"],
    [2, "ValueError: could not convert string to float: 'abc'"],
    [2, "ValueError: could not convert string to float: '1,5'"],
    [3, "ValueError: could not convert string to float: 'abc'"],
  ];
  const groups = groupFailures(errors.map(([line, message]) => ({ verdict: "failing", error: { line, message } })));
  expect(groups.map(({ indexes }) => indexes)).toEqual([[2, 3], [0], [1], [4]]);
});

test("a line is unreached only if every input ran to its own end without it", () => {
  const ran = (...lines) => ({ coverage: { ran: lines, missed: [1, 2, 3].filter((line) => !lines.includes(line)) } });
  expect(unreachedLines([ran(1), ran(1, 2)])).toEqual([3]);
  expect(unreachedLines([ran(1), { ...ran(1), verdict: "unknown" }])).toEqual([]);
});

test("a run is carried on only if all its failed passes now pass", () => {
  const inputs = ["b", "a", "a", "c"].map((runId) => ({ runId, canRetry: runId !== "c" }));
  const judgements = ["fixed", "failing", "fixed", "fixed"].map((verdict) => ({ verdict }));
  expect(runsThatNowPass(inputs, judgements)).toEqual(["b"]);
});

test("completion counts absent and null fields in real inputs alone", () => {
  const real = [{ rows: [{ tax: 1 }, { tax: null }] }, { rows: [{}] }];
  const shape = { ...shapeOf({}, ...real), real: shapeOf(...real) };
  const rows = shapeAt(shape, ["rows"]);
  expect(describeShape(rows).type).toBe("array");
  expect(describeShape(fieldsOf(itemsOf(rows)).get("tax")).type).toBe("number | null · 33% absent, 33% null");
  expect(describeShape(shapeAt(shape, ["rows", 0, "tax"]), "python").type).toContain("33% absent, 33% None");
});

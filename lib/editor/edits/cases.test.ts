import { expect, test } from "vitest";
import { syntaxProblems } from "@/lib/engine/validate-syntax";
import { renameStep } from "../rename/rename";
import { flowOf, wiring } from "../testing/flows";
import { updateConfig } from "./fields";

const casesOf = (...ports) => ports.map((port) => ({ port, when: `steps.start.${port}` }));
const flow = flowOf(
  ["start", { key: "s", kind: "switch", config: { cases: casesOf("big", "some") } }, "a", "b", "c"],
  "start>s s:big>a s:some>b s:otherwise>c",
);

test.each([
  ["renamed", ["huge", "some"], "s:huge>a s:otherwise>c s:some>b"],
  ["given the name that another gave up", ["some", "few"], "s:few>b s:otherwise>c s:some>a"],
  ["moved", ["some", "big"], "s:big>a s:otherwise>c s:some>b"],
  ["added", ["big", "some", "more"], "s:big>a s:otherwise>c s:some>b"],
  ["deleted", ["some"], "s:otherwise>c s:some>b"],
])("edges follow a case that is %s", (_, ports, edges) => {
  expect(wiring(updateConfig(flow, "s", { cases: casesOf(...ports) }))).toBe(`${edges} start>s`);
});

test("renaming a step rewrites the cases that read it", () => {
  const { cases } = renameStep(flow, "start", "order").flow.steps[1].config;
  expect(cases.map(({ when }) => when)).toEqual(["steps.order.big", "steps.order.some"]);
});

test("a syntax error names its case", async () => {
  const parse = async ({ code }) => (code === "steps.start.some" ? { message: "unexpected end" } : undefined);
  expect(await syntaxProblems(flow, parse)).toMatchObject([
    { step: "s", field: "cases", message: expect.stringContaining('Case "some": unexpected end') },
  ]);
});

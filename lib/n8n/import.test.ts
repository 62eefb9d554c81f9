import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { graphProblems } from "@/lib/engine/validate-graph";
import { boxOf, overlaps } from "@/lib/editor/layout/geometry";
import { importWorkflow } from ".";
import { CONVERTERS } from "./nodes";
import { assign, check, node, script, START, workflow } from "./testing/workflows";

const statusesOf = (source) =>
  Object.fromEntries(importWorkflow(source).report.map(({ node, status }) => [node, status]));

test.each([
  ["a setting", node("It", "limit", 1, { options: { every: 2 } }), "setting options"],
  [
    "a nested setting",
    node("It", "set", 3.4, { assignments: { assignments: [{ name: "a", trim: true }] } }),
    "assignments.trim",
  ],
  ["a version", node("It", "set", 9), "version 9"],
  ["a mode", node("It", "merge", 3, { mode: "combineBySql" }), "combineBySql"],
  ["a language", node("It", "code", 2, { language: "python" }), "python"],
  ["a name", assign("It", { a: "={{ $jmespath($json, 'a') }}" }), "$jmespath"],
  ["an open bracket", assign("It", { a: "={{ ($json.a }}" }), "left open"],
  [
    "a table's name",
    node("It", "postgres", 2.5, { operation: "executeQuery", query: "select * from {{ $json.t }}" }),
    "part of its SQL",
  ],
  ["a schedule", node("It", "scheduleTrigger", 1.2, { rule: { interval: [{ daysInterval: 3 }] } }), "every 3 days"],
])("%s that is not known makes a placeholder with the parameters", (_name, tested, cause) => {
  const { flow, report } = importWorkflow(workflow([tested, node("Next", "noOp", 1)]));
  expect(report[0]).toMatchObject({ status: "unsupported", message: expect.stringContaining(cause) });
  const { code } = flow.steps.find(({ key }) => key === "it").config;
  for (const name of Object.keys(tested.parameters)) expect(code).toContain(name);
  expect(flow.edges).toContainEqual({ from: "it", to: "next" });
});

test("of several triggers one is kept, and another can be asked for", () => {
  const nodes = [START, node("Daily", "scheduleTrigger", 1.2), node("Hook", "webhook", 2), node("A", "noOp", 1)];
  expect(statusesOf(workflow(nodes, "Start>A", "Daily>A"))).toEqual({
    Start: "converted",
    Daily: "converted",
    Hook: "needs-setup",
    A: "converted",
  });
  const { flow } = importWorkflow(workflow(nodes, "Start>A", "Daily>A"), { trigger: "Hook" });
  expect([flow.name, flow.steps[0].config.type]).toEqual(["Stock: Hook", "webhook"]);
  expect(flow.steps.map(({ name }) => name)).not.toContain("A");
});

test("a cycle, and a read into a loop, are unsupported", () => {
  const again = workflow([START, node("A", "noOp", 1), check("B", 1, "number.exists")], "Start>A", "A>B", "B:1>A");
  expect(statusesOf(again)).toMatchObject({ A: "converted", B: "unsupported" });
  const nodes = [
    START,
    node("Loop", "splitInBatches", 3),
    node("In", "noOp", 1),
    script("Out", "return $('In').all()"),
  ];
  expect(statusesOf(workflow(nodes, "Start>Loop", "Loop:1>In", "In>Loop", "Loop>Out"))).toMatchObject({
    Loop: "converted",
    Out: "unsupported",
  });
});

test("names, notes, pins and variables come along", () => {
  const note = node("Note", "stickyNote", 1, { content: "## Stock" });
  const source = workflow(
    [START, assign("Input", { a: "={{ $env.SHOP }}" }, {}, { notes: "Ask first" }), note],
    "Start>Input",
  );
  const { flow, report } = importWorkflow({ ...source, pinData: { Input: [{ a: "pinned" }] } });
  expect(flow.steps[1]).toMatchObject({
    key: "input_2",
    name: "Input",
    pinned: { output: [{ json: { a: "pinned" } }] },
  });
  expect(flow.steps[1].config.code).toMatch(/Ask first[^]*\$vars\.SHOP/);
  expect([flow.notes[0].text, flow.variables[0].name, report[1].status]).toEqual(["## Stock", "SHOP", "needs-setup"]);
});

test.each([
  [{ name: "x" }, "not an n8n export"],
  [{ nodes: [] }, "no nodes"],
  [{ nodes: [{ name: "A" }] }, "nodes[0].type"],
  [[workflow([START]), workflow([START])], "2 workflows"],
  [{ nodes: Array(1001).fill(START) }, "the limit is 1000"],
])("what cannot be imported says why (%#)", (source, cause) => expect(() => importWorkflow(source)).toThrow(cause));

test("any nodes, wired in any way, give a flow that is sound and whose cards are apart", () => {
  let seed = 7;
  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const types = CONVERTERS.flatMap(({ types, versions }) =>
    versions.map((version) => [types[0].replace(/^langchain/, "@n8n/n8n-nodes-langchain"), version]),
  );
  for (let round = 0; round < 120; round++) {
    const nodes = Array.from({ length: 2 + below(8) }, (_, at) => {
      const [type, version] = below(4) === 0 ? ["splitInBatches", 1 + below(3)] : types[below(types.length)];
      return node(`N${at}`, type, version, {}, { disabled: below(12) === 0, position: [0, below(3) * 100] });
    });
    const wires = Array.from(
      { length: 1 + below(12) },
      () => `N${below(nodes.length)}:${below(2)}>N${below(nodes.length)}:${below(2)}`,
    );
    const { flow, report } = importWorkflow(workflow(nodes, ...wires));
    expect(graphProblems(flow), `round ${round}`).toEqual([]);
    expect(
      report.every(({ step }) => JSON.stringify(flow).includes(`"key":"${step}"`)),
      `round ${round}`,
    ).toBe(true);
    const boxes = flow.steps.map(boxOf);
    expect(
      boxes.some((a) => boxes.some((b) => a !== b && overlaps(a, b))),
      `round ${round}`,
    ).toBe(false);
  }
});

test("the manual's table is made from the converters", async () => {
  const manual = readFileSync("docs/n8n.md", "utf8");
  const span = (list) => (list.length > 2 ? `${list[0]} to ${list.at(-1)}` : list.join(", "));
  const rows = [
    ["Node", "Versions", "Becomes"],
    ...CONVERTERS.map(({ label, versions, becomes }) => [label, span(versions), becomes]),
  ];
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const lines = rows.toSpliced(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  const table = lines.map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |\n`).join("");
  await expect(manual.replace(/(?<=<!-- converters -->\n\n)(\|.*\n)+/, () => table)).toMatchFileSnapshot(
    "../../docs/n8n.md",
  );
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { graphProblems } from "@/lib/engine/validate-graph";
import { allSteps, bodyOf, findStep } from "@/lib/flow/graph";
import { allEdges } from "../ids";
import { directionOf } from "../layout/direction";
import { tidy, withLayout } from "./auto-layout";
import { boxOf, canvasBox, minus, overlaps } from "../layout/geometry";
import { walk } from "../layout/walk";
import { indexSteps } from "../state";
import { flowOf, loop, wiring } from "../testing/flows";
import { addStep, newStep } from "./add";
import { connect } from "./edges";
import { drop, landingOf } from "./move";
import { remove } from "./remove";

const condition = (key) => ({ key, kind: "condition", config: {} });
const box = (flow, key) => canvasBox(findStep(flow, key));
const loopsOf = (flow, key) => findStep(flow, key).loops.map((step) => step.key);
const overlapping = (flow) =>
  allSteps(flow).flatMap(({ step, graph }) =>
    graph.steps.filter((other) => other !== step && overlaps(boxOf(step), boxOf(other))).map(({ key }) => key),
  );

function drag(flow, keys, by) {
  const held = { ids: new Set(keys), grabbed: keys[0], by };
  return withLayout(drop(flow, held, landingOf(indexSteps(flow), held)));
}

describe("adding", () => {
  test("a step put into an edge takes it over, and later steps make room", () => {
    const flow = flowOf(["start", condition("if"), "a", "b"], "start>if if:false>a a>b");
    const next = addStep(flow, newStep(flow, "condition"), { on: flow.edges[1] });
    expect(wiring(next)).toBe("a>b condition:true>a if:false>condition start>if");
    expect(overlapping(next)).toEqual([]);
  });

  test("a frame that grows pushes aside what it would cover", () => {
    const flow = flowOf(["start", loop("each", ["a"]), "after", "below"], "start>each each>after start>below");
    const wider = withLayout(addStep(flow, newStep(flow, "code"), { after: "a" }));
    const taller = withLayout(addStep(wider, newStep(wider, "code"), { after: "a" }));
    expect(loopsOf(taller, "code_2")).toEqual(["each"]);
    expect(overlapping(taller)).toEqual([]);
  });

  test("a second trigger is refused", () => {
    const flow = flowOf(["start"]);
    expect(() => addStep(flow, newStep(flow, "trigger"))).toThrow("one trigger");
  });
});

test.each([
  ["b", "a", "cycle"],
  ["a", "a", "cycle"],
  ["b", "start", "trigger"],
  ["b", "inner", "frame"],
])("connecting %s to %s is refused", (from, to, why) => {
  expect(() => connect(flowOf(["start", "a", "b", loop("each", ["inner"])], "start>a a>b"), from, to)).toThrow(why);
});

test.each([
  ["joins its neighbours", "start>a a>b b>c", ["a"], "b>c start>b"],
  ["joins across a stretch", "start>a a>b b>c", ["a", "b"], "start>c"],
  ["keeps the port that led to it", "start>if if:false>a a>b", ["a"], "if:false>b start>if"],
  ["does not make its error path run always", "start>a a>b a:error>c", ["a"], "start>b"],
  ["does not make both branches run", "start>if if:false>a if:true>b", ["if"], "start>b"],
  ["makes no edge twice", "start>a a>b start>b", ["a"], "start>b"],
  ["that is an edge joins nothing", "start>a a>b", ["edge:a:out:b"], "start>a"],
])("deleting something %s", (_, edges, ids, expected) => {
  expect(wiring(remove(flowOf(["start", condition("if"), "a", "b", "c"], edges), new Set(ids)))).toBe(expected);
});

describe("dragging", () => {
  const flow = flowOf(["start", "a", "b", loop("outer", [loop("inner", ["x", "y"], "x>y")])], "start>a a>b b>outer");

  test("steps go into the innermost frame with the edges among them, and the gap is joined", () => {
    const { x, y } = minus(box(flow, "x"), box(flow, "a"));
    const next = drag(flow, ["a", "b"], { x, y: y + 40 });
    expect(loopsOf(next, "b")).toEqual(["outer", "inner"]);
    expect(wiring(next)).toBe("a>b start>outer x>y");
  });

  test("a step that still touches its frame stretches it, and one that does not leaves", () => {
    const stretched = drag(flow, ["x"], { x: -96, y: 0 });
    expect(loopsOf(stretched, "x")).toEqual(["outer", "inner"]);
    expect(box(stretched, "inner").width).toBe(box(flow, "inner").width + 96);
    expect(box(stretched, "y")).toEqual(box(flow, "y"));

    const left = drag(flow, ["x"], { x: 0, y: 800 });
    expect(loopsOf(left, "x")).toEqual([]);
    expect(box(left, "x")).toEqual({ ...box(flow, "x"), y: box(flow, "x").y + 800 });
    expect(wiring(left)).toBe("a>b b>outer start>a");
  });

  test("a frame carries its body once, though both are selected", () => {
    expect(box(drag(flow, ["outer", "x"], { x: 8, y: 0 }), "x").x).toBe(box(flow, "x").x + 8);
  });
});

describe("layout", () => {
  test("steps that have a position keep it, and the rest go beside them", () => {
    const flow = flowOf([{ key: "start", kind: "trigger", position: { x: 501, y: 33 } }, "a", "b"], "start>a start>b");
    expect(flow.steps[0].position).toEqual({ x: 501, y: 33 });
    expect(box(flow, "a").x).toBeGreaterThan(501);
    expect(overlapping(flow)).toEqual([]);
    expect(withLayout(flow)).toBe(flow);
  });

  test.each(["if:true>yes if:false>no", "if:false>no if:true>yes"])(
    "the true branch is above the false one (%s)",
    (edges) => {
      for (const steps of [
        ["yes", "no"],
        ["no", "yes"],
      ]) {
        const flow = flowOf(["start", condition("if"), ...steps], `start>if ${edges}`);
        expect(box(flow, "yes").y).toBeLessThan(box(flow, "no").y);
      }
    },
  );

  test("a flow that is turned downwards stays so as steps are added, and arrows follow it", () => {
    let flow = tidy(flowOf(["start", condition("if"), "yes", "no"], "start>if if:true>yes if:false>no"), "down");
    expect(box(flow, "yes").x).toBeLessThan(box(flow, "no").x);
    flow = addStep(flow, { key: "next", kind: "code", config: {} }, { after: "yes" });
    flow = addStep(flow, { key: "between", kind: "code", config: {} }, { on: flow.edges[0] });
    expect(directionOf(flow)).toBe("down");
    expect(overlapping(flow)).toEqual([]);
    expect([box(flow, "next").x, box(flow, "between").x]).toEqual([box(flow, "yes").x, box(flow, "start").x]);
    expect(walk({ flow, placed: indexSteps(flow), selected: new Set(["yes"]) }, "up")).toBe("if");
    expect(directionOf(tidy(flow, "right"))).toBe("right");
  });

  test("a file with a cycle, or a key that every object has, is laid out all the same", () => {
    expect(overlapping(flowOf(["start", "constructor", "b"], "start>constructor constructor>b b>constructor"))).toEqual(
      [],
    );
  });

  test("arrows follow edges, enter a loop and leave it", () => {
    const flow = flowOf(["start", loop("each", ["x", "y"], "x>y"), "end"], "start>each each>end");
    const from = (key, direction) =>
      walk({ flow, placed: indexSteps(flow), selected: new Set(key ? [key] : []) }, direction);
    expect([
      from("", "right"),
      from("start", "right"),
      from("each", "right"),
      from("each", "down"),
      from("x", "right"),
      from("x", "left"),
    ]).toEqual(["start", "each", "end", "x", "y", "each"]);
  });
});

test("any run of edits leaves a flow that loads, is soundly wired and tidies without overlaps", () => {
  const pick = (items, at) => items[at % items.length];
  const keys = (flow) => allSteps(flow).map(({ step }) => step.key);
  const kind = (at) => pick(["code", "condition", "loop"], at);
  const edits = [
    (flow, a, b) => addStep(flow, newStep(flow, kind(b)), { after: pick(keys(flow), a) }),
    (flow, a, b) =>
      addStep(flow, newStep(flow, kind(b)), {
        inside: pick([null, ...keys(flow).filter((key) => bodyOf(findStep(flow, key).step))], a),
      }),
    (flow, a, b) =>
      allEdges(flow).length > 0 ? addStep(flow, newStep(flow, kind(b)), { on: pick(allEdges(flow), a) }) : flow,
    (flow, a, b) =>
      drag(flow, [pick(keys(flow), a)], minus(box(flow, pick(keys(flow), b)), box(flow, pick(keys(flow), a)))),
    (flow, a) => remove(flow, new Set([pick(keys(flow), a)].filter((key) => key !== "start"))),
  ];
  const sequences = fc.array(fc.tuple(fc.constantFrom(...edits), fc.nat(), fc.nat()), { minLength: 10, maxLength: 30 });
  fc.assert(
    fc.property(sequences, (sequence) => {
      const flow = sequence.reduce((current, [edit, a, b]) => withLayout(edit(current, a, b)), flowOf(["start"]));
      expect(graphProblems(loadFlow(flow))).toEqual([]);
      for (const direction of ["right", "down"]) {
        const tidied = withLayout(tidy(flow, direction));
        expect(overlapping(tidied)).toEqual([]);
        if (flow.edges.some(({ port }) => port !== "error")) expect(directionOf(tidied)).toBe(direction);
      }
    }),
    { seed: 7, numRuns: 60 },
  );
});

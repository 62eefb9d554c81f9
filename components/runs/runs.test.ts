import { describe, expect, test } from "vitest";
import { listFilterOf, readFilters, statsQueryOf } from "./filters";
import { culpritOf, showPasses } from "@/lib/editor/runs/shown-run";

describe("filters", () => {
  const read = (query) => readFilters(new URLSearchParams(query));

  test("values that mean nothing are ignored", () => {
    expect(read("status=odd&source=odd&range=odd&bucket=1e99&flow=")).toEqual(read(""));
  });

  test("the chart's columns stay put, and the last one holds the present", () => {
    const at = (minute) => statsQueryOf(read("range=day"), new Date(2030, 0, 15, 10, minute));
    expect(at(1)).toEqual(at(29));
    expect(at(1)).toMatchObject({
      since: new Date(2030, 0, 14, 10, 30).toISOString(),
      until: new Date(2030, 0, 15, 10, 30).toISOString(),
    });
  });

  test("a picked column narrows the list, and any time has no start", () => {
    expect(listFilterOf(read("range=hour&bucket=60000"), new Date())).toEqual({
      isTest: false,
      since: "1970-01-01T00:01:00.000Z",
      until: "1970-01-01T00:02:00.000Z",
    });
    expect(listFilterOf(read("range=all"), new Date())).toEqual({});
  });
});

describe("a run with a loop", () => {
  const step = (key) => ({ key, kind: "code", config: {} });
  const body = { steps: [step("handled"), step("fatal")], edges: [] };
  const flow = { steps: [{ key: "each", kind: "loop", config: { body } }], edges: [] };
  const inPass = { handled: { status: "failed", port: "out" }, fatal: { status: "failed" } };
  const show = (status, picked = []) =>
    showPasses(
      { flow, steps: { each: { status, passCount: 9, failedPasses: [2, 8] } } },
      new Map(picked),
      async (_key, [index]) => ({ index, steps: inPass }),
    );
  const passOf = async (...args) => (await show(...args)).passes.get("each");

  test("opens on the pass that ended it, or else on the first with a failure", async () => {
    expect([await passOf("failed"), await passOf("succeeded")]).toEqual([8, 2]);
  });

  test("shows a picked pass only if the loop has it", async () => {
    expect([await passOf("failed", [["each", 4]]), await passOf("failed", [["each", 9]])]).toEqual([4, 8]);
  });

  test("blames the step whose failure was not handled", async () => {
    expect(culpritOf(flow, (await show("failed")).steps, "each")).toBe("fatal");
  });
});

import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { idleRecord } from "@/lib/engine/records";
import { assumedScope } from "./assumed-scope";
import { sampleToPin } from "./samples";

const ORDERS = [{ id: 1 }, { id: 2 }];

/** What the step after each port of `asked` is taken to see, and the step that it would be offered to pin. */
function after(asked, ports, record?) {
  const flow = loadFlow({
    runnel: 1,
    name: "Test",
    steps: [
      { key: "start", kind: "trigger" },
      { key: "asked", ...asked },
      ...ports.map((key) => ({ key, kind: "set-state" })),
    ],
    edges: [{ from: "start", to: "asked" }, ...ports.map((port) => ({ from: "asked", port, to: port }))],
  });
  const recordOf = (key) => (key === "asked" && record ? idleRecord("succeeded", record) : undefined);
  return ports.map((key) => {
    const scope = assumedScope(flow, key, { input: { orders: ORDERS } }, recordOf, { withSamples: true });
    return [scope.lastOutput, sampleToPin(flow, key, scope, record ? undefined : "asked")?.step.key];
  });
}

test("an approval's fields are known before anyone has answered, and a real answer replaces them", () => {
  const fields = [
    { name: "percent", type: "number" },
    { name: "plan", type: "select", options: ["a", "b"] },
  ];
  const approval = { kind: "approval", config: { fields } };
  const sample = expect.objectContaining({ approved: true, values: { percent: 1, plan: "a" } });
  expect(after(approval, ["approved", "rejected"])).toEqual([
    [sample, "asked"],
    [sample, undefined],
  ]);
  expect(after(approval, ["approved"], { port: "approved", output: "real" })).toEqual([["real", undefined]]);
});

test("after a poll that found nothing new, the steps that handle items still see some", () => {
  const poll = (items) => ({ kind: "new-items", config: { items } });
  const nothing = { port: "none", output: [] };
  expect(after(poll("{{last_output.orders}}"), ["out", "none"], nothing)).toEqual([
    [ORDERS, "asked"],
    [[], undefined],
  ]);
  expect(after(poll("{{last_output.absent}}"), ["out"], nothing)).toEqual([[[], undefined]]);
});

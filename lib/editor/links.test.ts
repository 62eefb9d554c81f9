import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { validateFlow } from "@/lib/engine/validate";
import { completeTemplate } from "./completion/template";
import { templateNames } from "./completion/names";
import { renameStep } from "./rename/rename";
import { reachChanges } from "./review/reach";
import { assumedScope } from "./shapes/assumed-scope";

const step = (key, kind, config = {}) => ({ key, kind, config });
const line = (...steps) =>
  loadFlow({
    runnel: 1,
    name: "Test",
    steps: [step("start", "trigger"), ...steps],
    edges: steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key })),
  });
const say = (key, text) => step(key, "set-state", { values: { text } });

test("a link is offered and accepted only where its pass is known", () => {
  const body = { steps: [say("inner", "{{$links.back}} {{$links.ok}}"), step("back", "callback")] };
  const flow = line(
    say("outer", "{{$links.back}}"),
    step("each", "loop", { items: [1], body }),
    step("ok", "approval"),
  );
  expect(validateFlow(flow).errors).toMatchObject([{ step: "outer", code: "UNKNOWN_REFERENCE" }]);
  const offered = (key) =>
    completeTemplate("{{$links.", 9, templateNames([assumedScope(flow, key, {}, () => undefined)])).map(
      ({ label }) => label,
    );
  expect([offered("outer"), offered("inner")]).toEqual([["ok"], ["ok", "back"]]);
});

test("renaming a step renames its link in the steps before it", () => {
  const flowWith = (key) =>
    line(
      say("tell", `{{$links.${key}}} {{ $links.${key} + "!" }}`),
      step("js", "code", { code: `import { link } from "runnel"\nresult = [link("${key}"), "ok"]` }),
      step("py", "code", { language: "python", code: `import runnel\nresult = runnel.link('${key}')` }),
      step(key, "approval"),
    );
  expect(renameStep(flowWith("ok"), "ok", "boss").flow).toEqual(flowWith("boss"));
});

test("the review follows called flows, even in a circle", () => {
  const calling = (flowId, ...more) => ({ flow: line(step("call", "flow", { flowId }), ...more), frozen: [] });
  const called = new Map([
    ["a", { name: "A", live: calling("b") }],
    ["b", { name: "B", live: calling("a", step("pay", "http", { url: "https://bank.example" })) }],
  ]);
  expect(reachChanges(undefined, calling("a"), called)).toContainEqual(
    expect.objectContaining({ kind: "host", name: expect.stringContaining("bank.example"), steps: ["call"] }),
  );
});

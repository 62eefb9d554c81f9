// A kind with an effect of its own takes what is in this file: a folder's worth, a performer, and a line in two lists.
import { Printer } from "lucide";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";
import { reachChanges } from "@/lib/editor/review/reach";
import { loadFlow } from "@/lib/engine/load-flow";
import { runFlow } from "@/lib/engine/run-flow";
import { fillText } from "@/lib/flow/template";
import { createPreviewHost } from "@/lib/preview/host";
import { STEP_KINDS } from "@/lib/steps";
import { defineStep } from "@/lib/steps/define-step";
import { PERFORMERS } from ".";
import { collect, manual, step } from "../testing/flows";
import { ownServer } from "../testing/use-server";
import { performer } from "./performer";

const printLabel = defineAction()({
  name: "label.print",
  input: z.object({ printer: z.string(), text: z.string() }),
  touches: ({ printer }) => [["host", printer]],
  changes: () => true,
  deed: ({ printer }) => `prints on ${printer}`,
});

const label = defineStep({
  kind: "label",
  label: "Label",
  description: "Print a label",
  icon: { shape: Printer, tone: "info" },
  config: z.object({ printer: z.string(), text: z.string(), strayTo: z.string().optional() }),
  reach: ({ printer }) => [["host", printer]],
  summary: ({ text }) => text,
  run: async ({ config: { printer, text, strayTo }, scope, call }) => ({
    output: await call(printLabel, { printer: strayTo ?? printer, text: fillText(text, scope) }),
  }),
});

test("a new kind with a new effect is granted, reviewed, replayed and previewed", async () => {
  const printed = [];
  STEP_KINDS.push(label);
  PERFORMERS.push(performer(printLabel, ({ text }) => ({ job: printed.push(text) })));
  onTestFinished(() => void [STEP_KINDS.pop(), PERFORMERS.pop()]);
  const { api } = await ownServer();
  const flow = (text, more?) => loadFlow(manual(step("tag", "label", { printer: "dock.example", text, ...more })));
  const [live, edited] = [flow("To {{input}}"), flow("For {{input}}")];
  const ctx = { input: "Ada" };
  const { id } = await api.flows.create(live);
  const run = await api.runs.start({ flowId: id, ctx });
  expect(run.output).toEqual({ job: 1 });

  expect(reachChanges(undefined, { flow: live, frozen: [] })).toEqual([
    { kind: "host", name: "dock.example", steps: ["tag"], change: "added" },
  ]);
  const stray = await api.runs.start({ flow: flow("x", { strayTo: "other.example" }) });
  expect(stray.error.message).toContain("'other.example'");

  const replay = async (draft) => (await collect(api.replay.runs(id, { flow: draft })))[1];
  expect(await replay(live)).toMatchObject({ verdict: "same" });
  expect((await replay(edited)).findings).toMatchObject([{ changes: [{ before: "To Ada", after: "For Ada" }] }]);

  const { recorded } = await api.replay.toTest(run.id);
  const preview = (draft) =>
    runFlow({ flow: draft, ctx, info: {}, host: createPreviewHost(undefined, undefined, recorded) });
  expect((await preview(live)).output).toEqual({ job: 1 });
  expect((await preview(edited)).error.message).toBe("This step prints on dock.example, so it needs a server run.");
  expect(printed).toEqual(["To Ada"]);
});

import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { createEditor } from "../editor";
import { updateConfig, updateStep } from "./fields";
import { remove } from "./remove";

function open(steps, connections?) {
  const flow = loadFlow({ runnel: 1, connections, steps: [{ key: "start", kind: "trigger" }, ...steps], edges: [] });
  const editor = createEditor("flow", flow, () => {});
  return { ...editor, listed: () => editor.store.getState().flow.connections };
}
const call = (key, connection?) => ({ key, kind: "http", config: connection ? { connection } : {} });

test("the flow lists the connections that its steps and fallbacks name, in the same undo step", () => {
  const { edit, undo, listed } = open([call("a"), call("b")]);
  edit((flow) => updateConfig(flow, "a", { connection: "shop" }));
  edit((flow) => updateStep(flow, "b", { onError: { fallbacks: [{ config: { connection: "spare" } }] } }));
  expect(listed()).toEqual(["shop", "spare"]);
  edit((flow) => updateConfig(flow, "a", { connection: "spare" }));
  expect(listed()).toEqual(["spare"]);
  edit((flow) => remove(flow, new Set(["a", "b"])));
  expect(listed()).toBeUndefined();
  undo();
  expect(listed()).toEqual(["spare"]);
});

test("a connection stays when it was listed by hand, or a script may read it", () => {
  const byHand = open([call("a", "shop")], ["crm", "shop"]);
  byHand.edit((flow) => remove(flow, new Set(["a"])));
  expect(byHand.listed()).toEqual(["crm"]);

  const read = open([call("a", "shop"), { key: "b", kind: "code", config: { style: "main" } }], ["shop"]);
  read.edit((flow) => remove(flow, new Set(["a"])));
  expect(read.listed()).toEqual(["shop"]);
});

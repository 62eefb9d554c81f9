import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { ai, attach, node, workflow } from "@/lib/n8n/testing/workflows";
import { importFiles } from "./import";

test("an export with no name and two triggers gives a flow for each, and its tool's flow once", async () => {
  const folder = mkdtempSync(join(tmpdir(), "runnel-import-"));
  const printed = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => (printed.mockRestore(), rmSync(folder, { recursive: true })));
  const nodes = [
    node("Chat", ai("chatTrigger"), 1.1),
    node("Helper", ai("agent"), 2),
    node("Daily", "scheduleTrigger", 1.2),
  ];
  const source = attach(workflow(nodes, "Chat>Helper", "Daily>Helper"), "Helper", {
    languageModel: node("Model", ai("lmChatOpenAi"), 1.2, { model: "small" }),
    tool: node("Sum", ai("toolCalculator"), 1),
  });
  const file = join(folder, "✉️ Post.json");
  writeFileSync(file, JSON.stringify({ ...source, name: undefined }));

  await importFiles([file], { dir: join(folder, "flows") });
  const written = readdirSync(join(folder, "flows")).filter((name) => name.endsWith(".json"));
  expect(written).toEqual(["post-daily.json", "post.json", "tool-sum.json"]);
  expect(printed.mock.calls.join("\n").match(/Push .*tool-sum\.json/g)).toHaveLength(2);
});

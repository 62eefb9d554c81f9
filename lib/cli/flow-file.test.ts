import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadFlow } from "@/lib/engine/load-flow";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { loop, manual, step } from "@/lib/server/testing/flows";
import { ownFolder } from "@/lib/server/testing/use-server";
import { readFlowFile } from "./flow-file";
import { newFlowFile, writeFlowFile } from "./write-flow";

const read = (file) => readFlowFile(file, { ...DEFAULT_SIZE_LIMITS, codeBytes: 100 });

function flowNaming(file, content?) {
  const folder = join(ownFolder(), "flows");
  mkdirSync(join(folder, "src"), { recursive: true });
  writeFileSync(join(folder, "../outside.js"), "result = 1");
  if (content !== undefined) writeFileSync(join(folder, "src/s.js"), content);
  writeFileSync(join(folder, "flow.json"), JSON.stringify(manual(step("s", "code", { code: { file } }))));
  return join(folder, "flow.json");
}

test("each script gets a file whose name works on every system, and reads back the same", async () => {
  const fallbacks = [{ value: 1 }, { config: { code: "result = 2" } }];
  const flow = loadFlow({
    ...manual(
      step("total", "code", { code: "result = 1" }),
      step("Total", "code", { code: "result = 'é'\n" }),
      loop("each", "{{input}}", step("aux", "code", { language: "python", code: "" }, { onError: { fallbacks } })),
      step("saved", "code", { scriptId: "7", input: { id: 9007199254740993n } }),
    ),
    name: "../Año: 2/3",
  });
  const folder = ownFolder();
  const file = await newFlowFile(folder, flow.name);
  await writeFlowFile(file, flow);
  const scripts = () => readdirSync(join(folder, "año-2-3")).sort();
  expect(scripts()).toEqual(["Total-2.js", "aux-2.py", "aux-fallback-2.py", "total.js"]);
  expect(await read(file)).toEqual(flow);
  expect(await newFlowFile(folder, "AÑO 2 3")).toBe(join(folder, "año-2-3-2.json"));
  expect(() => loadFlow(JSON.parse(readFileSync(file, "utf8")))).toThrow("runnel push");

  writeFileSync(join(folder, "año-2-3/notes.md"), "Not one of the flow's");
  await writeFlowFile(file, loadFlow(manual(step("total", "code", { language: "typescript", code: "" }))));
  expect(scripts()).toEqual(["notes.md", "total.ts"]);
});

test.each([
  ["src\\s.js", "\uFEFF// é\r\nresult = 1\r\n"],
  [" ./src/s.js ", "// é\rresult = 1\r"],
  ["src/s.js", Buffer.from("\uFEFF// é\r\nresult = 1\r\n", "utf16le")],
])("a script is read however it was saved: %j", async (name, content) => {
  expect((await read(flowNaming(name, content))).steps[1].config.code).toBe("// é\nresult = 1\n");
});

test.each([
  ["src/s.js", undefined, /Step "s": .*s\.js cannot be read: no such file/],
  ["src/s.js", Buffer.from("// é", "latin1"), "not UTF-8"],
  ["src/s.js", "x".repeat(101), "longer than the limit of 100 bytes"],
  ["src", undefined, "directory"],
  ["../outside.js", undefined, "outside the flow file's folder"],
])("a script that cannot be used is named: %s %#", async (name, content, cause) => {
  await expect(read(flowNaming(name, content))).rejects.toThrow(cause);
});

test.skipIf(process.platform === "win32")("a link does not lead out of the folder", async () => {
  const file = flowNaming("link.js");
  symlinkSync("../outside.js", join(dirname(file), "link.js"));
  await expect(read(file)).rejects.toThrow("outside the flow file's folder");
});

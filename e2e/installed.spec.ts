// Runnel as a user installs it. The fixtures' server is the installed one too.
import { execSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/server/base/installation";
import { examplesIn } from "@/lib/server/testing/manual";
import { expect, test } from "./support";
import { codeStep, expectText, monaco, openStep, outputPanel, outputSource, runStep } from "./support/code";

const folder = process.env.RUNNEL_E2E_INSTALL;

function shell(command: string): string {
  try {
    return execSync(command, { cwd: folder, encoding: "utf8" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

const SCRIPTS = {
  javascript: 'import { sum } from "lodash";\nresult = sum(input.prices)',
  python: 'result = sum(input["prices"])',
};
const input = { prices: [1200, 34] };

for (const [language, code] of Object.entries(SCRIPTS)) {
  test(`the editor previews and runs ${language}`, async ({ page, api }) => {
    await openStep(page, api, [codeStep("total", code, { language })], { input });
    await expectText(monaco(page), code);
    await expect(outputSource(page)).toContainText("Preview");
    await expect(outputPanel(page)).toContainText("1234");
    await runStep(page);
    await expect(outputPanel(page)).toContainText("1234");
  });
}

test("the SDK builds a flow, and npx runs it on each bundled runtime", () => {
  const program = `
    import { defineFlow, flowText } from "runnel/sdk";
    console.log(flowText(defineFlow({}, (flow) => {
      const start = flow.trigger("start", { sample: ${JSON.stringify({ input })} });
      start.code("quickjs", { code: ${JSON.stringify(SCRIPTS.javascript)} });
      start.code("v8", { code: ${JSON.stringify(SCRIPTS.javascript)}, runtime: "v8", language: "typescript" });
      start.code("pyodide", { code: ${JSON.stringify(SCRIPTS.python)}, language: "python" });
    })));`;
  writeFileSync(join(folder, "build.mjs"), program);
  shell("node build.mjs > flow.json");
  expect(JSON.parse(shell("npx --no runnel run flow.json --sample"))).toEqual({
    quickjs: 1234,
    v8: 1234,
    pyodide: 1234,
  });
});

// npm leaves out links and files of certain names, and says nothing.
test("every built file is there, and programs can still be run", () => {
  const listing = (root: string) =>
    ["dist", "public", "prisma"]
      .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((path) => join(top, path)))
      .filter((path) => !/^dist.(stamps|python-build)|\.prisma$|^prisma.config/.test(path))
      .flatMap((path) => {
        const stats = statSync(join(root, path));
        return stats.isFile() ? `${path}${stats.mode & 0o100 ? "*" : ""}` : [];
      })
      .sort();
  expect(listing(join(folder, "node_modules/runnel"))).toEqual(listing(PACKAGE_ROOT));
});

const MISTAKES = `
  defineFlow({}, (flow) => {
    const start = flow.trigger("start");
    // @ts-expect-error -- No such language.
    start.code("a", { language: "cobol" });
    // @ts-expect-error -- Another kind's setting.
    start.http("b", { expression: "1" });
    // @ts-expect-error -- A condition needs a port.
    start.condition("c", {}).code("d", {});
    // @ts-expect-error -- Another kind's port.
    start.http("e", {}).on("true");
  });
  // @ts-expect-error -- No such status.
  void (run.status === "done");
  // @ts-expect-error -- No such field.
  void run.steps.total?.stats.absent;`;

test("the SDK's types take the manual's examples, and refuse mistakes", () => {
  writeFileSync(join(folder, "typed.mts"), examplesIn("sdk.md", "ts") + MISTAKES);
  const modules = join(PACKAGE_ROOT, "node_modules");
  const options = `--noEmit --strict --module nodenext --target es2022 --lib es2022 --types node --typeRoots "${modules}/@types"`;
  expect(shell(`node "${modules}/typescript/bin/tsc" ${options} typed.mts`)).toBe("");
});

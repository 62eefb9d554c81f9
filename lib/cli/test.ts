import { assertRunnable } from "@/lib/engine/validate";
import { formatPath, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { TestResult } from "@/lib/sdk/replay";
import { DEFAULT_PROJECT_ID, runUserOf } from "@/lib/server/base/actor";
import { createExecutor } from "@/lib/server/runs/executor";
import { runTest, testInfo } from "@/lib/server/runs/replay/flow-tests";
import { readSettings } from "@/lib/server/base/settings";
import { EXIT, UsageError } from "./exit";
import { findFlowFiles, readFlowFile } from "./flow-file";

const shown = (value: Json | undefined) => (value === undefined ? "nothing" : stringifyJson(value));

function printResult(file: string, { name, verdict, findings, ignored }: TestResult): void {
  const leftOut = ignored.length > 0 ? ` (ignoring ${ignored.join(", ")})` : "";
  console.log(`${verdict === "same" ? "pass" : "FAIL"}  ${file}: ${name}${leftOut}`);
  for (const { message, changes } of findings) {
    console.log(`      ${message}`);
    for (const { path, before, after } of changes)
      console.log(`        ${formatPath(path)}: expected ${shown(before)}, got ${shown(after)}`);
  }
}

export async function testFiles(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const tests = [];
  for (const file of await findFlowFiles(paths)) {
    const flow = await readFlowFile(file, settings.limits, (read) => {
      if (read.tests?.length) assertRunnable(read, { mode: "flow" });
    });
    tests.push(...(flow.tests ?? []).map((test) => ({ file, flow, test })));
  }
  // A check that has nothing to check must not pass.
  if (tests.length === 0)
    throw new UsageError(
      `There are no tests in ${paths.join(", ")}. In the editor, open a run and choose Save as test.`,
    );

  const executor = createExecutor(settings);
  const info = testInfo(runUserOf({ projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null }), null);
  const results = [];
  try {
    for (const { file, flow, test } of tests) {
      const { accepted, ...result } = await runTest({ executor, info }, flow, test);
      results.push({ file, ...result });
      if (!json) printResult(file, result);
    }
  } finally {
    await executor.close();
  }
  const failed = results.filter(({ verdict }) => verdict !== "same").length;
  console.log(json ? stringifyJson(results, 2) : `\n${results.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = EXIT.failed;
}

import { validateFlow } from "@/lib/engine/validate";
import { syntaxProblems } from "@/lib/engine/validate-syntax";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import type { Validation } from "@/lib/sdk";
import { DEFAULT_PROJECT_ID, runUserOf } from "@/lib/server/base/actor";
import { readSettings, type Settings } from "@/lib/server/base/settings";
import { createExecutor } from "@/lib/server/runs/executor";
import { connect } from "./connect";
import { EXIT, UsageError } from "./exit";
import { findFlowFiles, readFlowFile } from "./flow-file";

export interface ValidateFlags {
  server?: string;
  json?: boolean;
}

export function printProblems(file: string, { errors, warnings }: Validation, print = console.log): void {
  for (const { message } of errors) print(`${file}: ${message}`);
  for (const { message } of warnings) print(`${file}: Warning: ${message}`);
}

export async function validate(paths: string[], flags: ValidateFlags): Promise<void> {
  const settings = readSettings(process.env);
  if (flags.server !== undefined) return checkFiles(paths, flags, settings, (await connect(flags)).flows.validate);
  const executor = createExecutor(settings);
  const parse = executor.parserFor(runUserOf({ projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null }));
  try {
    await checkFiles(paths, flags, settings, async (flow) => {
      const { errors, warnings } = validateFlow(flow);
      return { errors: [...errors, ...(await syntaxProblems(flow, parse))], warnings };
    });
  } finally {
    await executor.close();
  }
}

async function checkFiles(
  paths: string[],
  flags: ValidateFlags,
  { limits }: Settings,
  check: (flow: Flow) => Promise<Validation>,
): Promise<void> {
  const reports: (Validation & { file: string })[] = [];
  let exitCode = 0;
  for (const file of await findFlowFiles(paths)) {
    try {
      const found = await check(await readFlowFile(file, limits));
      reports.push({ file, ...found });
      if (found.errors.length > 0) exitCode ||= EXIT.failed;
      if (flags.json) continue;
      printProblems(file, found);
      if (found.errors.length === 0) console.log(`${file} is valid.`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const { message } = error;
      reports.push({ file, errors: [{ code: "INVALID_FLOW", step: null, severity: "fatal", message }], warnings: [] });
      exitCode = EXIT.usage;
      if (!flags.json) console.log(message);
    }
  }
  if (flags.json) console.log(stringifyJson(reports, 2));
  process.exitCode = exitCode;
}

import { InvalidFlowError } from "@/lib/engine/problem";
import { describeReport, type ReportEntry } from "@/lib/flow/import-report";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { exportsIn } from "@/lib/flow/n8n-export";
import { ImportError, importWorkflow } from "@/lib/n8n";
import { EXIT, UsageError } from "./exit";
import { findFlowFiles } from "./flow-file";
import { readJson } from "./read-file";
import { newFlowFile, writeFlowFile } from "./write-flow";

export interface ImportFlags {
  dir: string;
  timeZone?: string;
  json?: boolean;
}

const MARKS = { converted: "note", "needs-setup": "set up", unsupported: "unsupported" };

/** A file that cannot be read does not keep the others from being imported. */
export async function importFiles(paths: string[], { dir, timeZone, json }: ImportFlags): Promise<void> {
  const results: { source: string; file: string; report: ReportEntry[] }[] = [];
  async function attempt(source: string, work: () => Promise<void>) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof ImportError || error instanceof InvalidFlowError))
        throw error;
      console.error(error instanceof UsageError ? error.message : `${source}: ${error.message}`);
      process.exitCode = EXIT.usage;
    }
  }
  for (const source of await findFlowFiles(paths))
    await attempt(source, async () => {
      const given = await readJson(source, DEFAULT_SIZE_LIMITS);
      const found = exportsIn(given);
      for (const workflow of found.length > 0 ? found : [given])
        await attempt(source, async () => {
          const { flow, report } = importWorkflow(workflow, { timeZone });
          const file = await newFlowFile(dir, flow.name);
          await writeFlowFile(file, flow);
          results.push({ source, file, report });
          if (json) return;
          console.log(`${source} is now ${file}: ${describeReport(report)}.`);
          for (const { node, status, message } of report)
            if (message) console.log(`  [${MARKS[status]}] ${node}: ${message}`);
        });
    });
  if (json) console.log(JSON.stringify(results, null, 2));
}

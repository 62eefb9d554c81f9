import { basename } from "node:path";
import { InvalidFlowError } from "@/lib/engine/problem";
import { describeReport, saveFlowsOf, type ReportEntry } from "@/lib/flow/import-report";
import type { Json } from "@/lib/flow/json";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { exportsIn, namedAfter } from "@/lib/flow/n8n-export";
import type { Flow } from "@/lib/flow/schema";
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
  /** Also writes the flows of its other triggers and of its tools. */
  async function write(source: string, workflow: Json): Promise<void> {
    const saved = await saveFlowsOf(
      async (trigger) => importWorkflow(workflow, { timeZone, trigger }),
      async (flow) => ({ name: await save(flow) }),
    );
    const toolFiles = new Map<string, string>();
    for (const { place, report } of saved) {
      for (const entry of report) {
        if (!entry.tool?.flow) continue;
        const file = toolFiles.get(entry.node) ?? (await save(entry.tool.flow));
        toolFiles.set(entry.node, file);
        entry.message += ` Push ${file}, and choose that flow for a new tool under Settings, Tools.`;
      }
      results.push({ source, file: place.name, report });
      if (json) continue;
      console.log(`${source} is now ${place.name}: ${describeReport(report)}.`);
      for (const { node, status, message } of report)
        if (message) console.log(`  [${MARKS[status]}] ${node}: ${message}`);
    }
  }
  async function save(flow: Flow): Promise<string> {
    const file = await newFlowFile(dir, flow.name);
    await writeFlowFile(file, flow);
    return file;
  }
  for (const source of await findFlowFiles(paths))
    await attempt(source, async () => {
      const given = await readJson(source, DEFAULT_SIZE_LIMITS);
      const found = exportsIn(given);
      for (const workflow of found.length > 0 ? found : [given])
        await attempt(source, () => write(source, namedAfter(basename(source), workflow)));
    });
  if (json) console.log(JSON.stringify(results, null, 2));
}

import { isJsonObject, type Json } from "./json";

/** An export, or nodes copied from n8n's canvas. It may still be broken. */
export const isN8nExport = (value: Json | undefined): boolean =>
  isJsonObject(value) && value.runnel === undefined && (Array.isArray(value.nodes) || isN8nExport(value.workflow));

/** n8n's command line writes a list of workflows to one file. Empty if the value holds none. */
export function exportsIn(value: Json): readonly Json[] {
  const list = Array.isArray(value) ? value : [value];
  return list.every(isN8nExport) ? list : [];
}

/** An export with no name takes that of its file. */
export const namedAfter = (fileName: string, workflow: Json): Json =>
  isJsonObject(workflow) && !workflow.name ? { ...workflow, name: fileName.replace(/\.json$/i, "") } : workflow;

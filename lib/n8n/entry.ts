import { connectionTask, type ReportEntry } from "@/lib/flow/import-report";

type Findings = Pick<ReportEntry, "connection" | "tool"> & { needs: string[]; remarks: string[]; variables: string[] };

/** What the report says of a node that converts. A tool's variables belong to the tool's own flow. */
export function findingsOf({
  connection,
  tool,
  needs,
  remarks,
  variables: read,
}: Findings): Omit<ReportEntry, "node" | "step"> {
  const variables = [...new Set(read)];
  const hasVariables = variables.length > 0;
  const tasks = [
    connection && connectionTask(connection.name),
    tool && `Add the tool "${tool.name}".`,
    ...needs,
    hasVariables && `Set ${variables.join(", ")} in ${tool ? "its" : "the"} flow's variables.`,
  ].filter(Boolean);
  return {
    status: tasks.length > 0 ? "needs-setup" : "converted",
    message: [...tasks, ...remarks].join(" "),
    ...(connection && { connection }),
    ...(tool ? { tool } : hasVariables && { variables }),
    ...((needs.length > 0 || (tool && hasVariables)) && { needsTick: true }),
  };
}

// A container's script is previewed on QuickJS or Pyodide, for as long as it needs nothing that only a container has.
import type { Failure } from "@/lib/flow/failure";
import type { Reads } from "@/lib/sandbox/sandbox";
import type { ScriptJob } from "@/lib/script/job";
import { needsServer } from "./needs-server";

const NODE_GLOBALS = new Set<unknown>(["require", "process", "Buffer", "module", "__dirname", "__filename"]);

export const isForContainer = ({ runtime }: ScriptJob): boolean => runtime === "container" || runtime === "daytona";

/** What can be told without running the script. */
export function refuseContainerJob({ container, source, names }: ScriptJob, reads: Reads): Failure | undefined {
  if (container?.reuseId) return needsServer("runs in a kept sandbox");
  if (reads === "all" || source.language === "python") return undefined;
  const [name] = reads.find(([root]) => NODE_GLOBALS.has(root) && !Object.hasOwn(names, String(root))) ?? [];
  return name === undefined ? undefined : needsServer(`uses Node.js's \`${name}\``);
}

/** A failure that comes of the preview's interpreter, and that the container may well not have. */
export function excuseContainerFailure(error: Failure): Failure {
  const { reason, message, line, column } = error;
  const place = { ...(line && { line }), ...(column && { column }) };
  if (reason === "library") return needsServer("imports a package that only its container has", place);
  if (/The Container runtime has (all of it|no such limit)/.test(message))
    return needsServer("uses a part of Node.js that only its container has", place);
  if (reason === "memory") return needsServer("uses more memory than the preview has", place);
  const isSystemCall = /^(OSError|FileNotFoundError|PermissionError|urllib\.error\.URLError|URLError)\b/.test(message);
  return isSystemCall ? needsServer("uses the files, processes or network of its container", place) : error;
}

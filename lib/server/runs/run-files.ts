import { fromUint8Array } from "js-base64";
import { nameOfFile, type StoredFile } from "@/lib/flow/file";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { memoryWriter, notGiven, type Files, type FileWriter } from "@/lib/host/files";
import type { Settings } from "../base/settings";
import type { Database } from "../db";
import type { FoundFile } from "../db/file-store";
import type { Execution } from "./executor";

/** Where no run is stored, nothing could keep a file, so its bytes stay in its value. */
export const inlineWriter = ({ outputBytes }: SizeLimits): FileWriter =>
  memoryWriter(
    outputBytes,
    () => stepError("size", `Outside a stored run, a file can have up to ${formatBytes(outputBytes)}.`),
    (bytes) => ({ size: bytes.length, base64: fromUint8Array(bytes) }),
  );

/** The files that one run was given, and those that it makes. */
export function createRunFiles(
  db: Database,
  { info: { runId, user }, givenFiles = [], stored }: Omit<Execution, "flow">,
  { limits, fileBytes }: Pick<Settings, "limits" | "fileBytes">,
): Files {
  const { projectId } = user;
  const opened = new Map<string, FoundFile>();

  async function isGiven(id: string): Promise<boolean> {
    if (givenFiles.includes(id)) return true;
    return stored !== undefined && (await db.files.heldBy(runId, [id])).length > 0;
  }

  async function open(file: StoredFile): Promise<FoundFile> {
    const known = opened.get(file.id);
    if (known) return known;
    if (!(await isGiven(file.id))) throw notGiven(file);
    const found = await db.files.find(projectId, file.id);
    if (!found) throw stepError("config", `${nameOfFile(file)} is not stored in this project. Give the file again.`);
    opened.set(file.id, found);
    return found;
  }

  return {
    sizeOf: async (file) => (await open(file)).size,
    read: async (file, start, end) => (await open(file)).read(start, end),
    create() {
      if (!stored) return inlineWriter(limits);
      const writer = db.files.create(projectId, fileBytes);
      return {
        ...writer,
        async finish() {
          const [content] = await Promise.all([writer.finish(), stored()]);
          if ("id" in content) await db.files.hold(projectId, runId, [content.id]);
          return content;
        },
      };
    },
  };
}

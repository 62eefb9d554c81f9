import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { UsageError } from "./exit";
import { causeOf } from "./read-file";

/** Makes the folders too. Throws a `UsageError` that names the file and the cause. */
export async function writeText(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  } catch (error) {
    throw new UsageError(`${file} cannot be written: ${causeOf(error)}.`);
  }
}

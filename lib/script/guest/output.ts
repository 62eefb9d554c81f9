import { tooLarge } from "@/lib/script/values/encode";
import { formatLine } from "./console";

/** Collects standard output, for a script whose value is what it prints. */
export function createOutput(outputBytes: number) {
  const lines: string[] = [];
  let length = -1;
  return {
    lines,
    print(args: unknown[]) {
      const line = formatLine(args, outputBytes);
      if ((length += line.length + 1) <= outputBytes) lines.push(line);
      this.check();
    },
    /** Called again at the end, since the script may have caught the first refusal. */
    check() {
      if (length > outputBytes) throw tooLarge(outputBytes);
    },
  };
}

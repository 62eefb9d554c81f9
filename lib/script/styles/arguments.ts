import { isDropped } from "@/lib/flow/dropped-output";
import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import { variableMap } from "@/lib/flow/scope";
import { LANGUAGES } from "../job";
import { ALL_ARGUMENTS, HANDED_ARGUMENTS } from "../signature";
import { defineStyle, MINUTE_MS, type StyleContext } from "./define-style";

const handed = ({ scope: { lastOutput }, extraInput }: StyleContext): JsonObject => ({
  ...(!isDropped(lastOutput) && isJsonObject(lastOutput) && lastOutput),
  ...extraInput,
});

const all = (context: StyleContext): JsonObject => ({ ...variableMap(context.scope), ...handed(context) });

const indent = (text: string, spaces: string) => text.replaceAll("\n", `\n${spaces}`);

export const byArguments = defineStyle({
  label: "Arguments",
  description: "main's parameters are filled by name; returns from main()",
  example: "function main(net, vat = 0.2) { return net * vat }",
  pythonExample: "def main(net, vat=0.2): return net * vat",
  products: ["Windmill", "Dify"],
  languages: LANGUAGES,
  names: { [ALL_ARGUMENTS]: { description: "All that a parameter of main can take, by its name", value: all } },
  sends: { [ALL_ARGUMENTS]: all, [HANDED_ARGUMENTS]: handed },
  gives: (language) => ({
    rule: { entry: "main", byName: true },
    description: "Return the value from `main`.",
    write: (expression) =>
      language === "python"
        ? `def main():\n    return ${indent(expression, "    ")}`
        : `export async function main() {\n  return ${indent(expression, "  ")}\n}`,
  }),
  time: { defaultMs: MINUTE_MS, capMs: 10 * MINUTE_MS },
  memoryMb: { default: 256, cap: 512 },
  features: { fetch: true },
});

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

const FILLING = "Each parameter takes the field of its name, or what you give it under Arguments in Settings.";

const indent = (text: string, spaces: string) => text.replaceAll("\n", `\n${spaces}`);

export const byArguments = defineStyle({
  label: "Arguments",
  description: "Takes main's parameters by name; returns from main()",
  example: "function main(net) { return net * 1.2 }",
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
  starter: (language) =>
    language === "python"
      ? `# ${FILLING}\ndef main(name: str = "world"):\n    return {"greeting": f"Hello, {name}"}\n`
      : `// ${FILLING}\nexport async function main(name = "world") {\n  return { greeting: \`Hello, \${name}\` }\n}\n`,
  time: { defaultMs: MINUTE_MS, capMs: 10 * MINUTE_MS },
  memoryMb: { default: 256, cap: 512 },
  features: { fetch: true },
});

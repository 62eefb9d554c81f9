import { findLibrary } from "@/lib/script/library-catalog";
import { LONGEST, script, type Context, type Converter, type Script } from "../converter";
import type { Parameters } from "../parameters";
import { unsupported } from "../unsupported";

function sourceOf(parameters: Parameters, { needs }: Context, name: string): Script {
  const code = parameters.raw(name);
  if (typeof code !== "string" || !code.trim()) {
    needs("The export has no code for it. Write some.");
    return { code: 'throw new Error("This step has no code yet.");' };
  }
  if (code.startsWith("=")) unsupported("Its code is an expression.");
  for (const [, library = ""] of code.matchAll(/^(?!\s*\/\/).*?\brequire\(\s*["']([^"']+)["']\s*\)/gm))
    if (!findLibrary(library))
      unsupported(`It needs the module "${library}", which only the runtime "container" can load.`);
  const callsOut = /\bhttpRequest\(|(?<![.\w])fetch\(|["']axios["']/.test(code);
  return { code, config: callsOut ? { networkAccess: "on", ...LONGEST } : undefined };
}

export const codeNode: Converter = {
  label: "Code",
  types: ["code"],
  versions: [1, 2],
  becomes: "Its JavaScript, unchanged",
  convert(parameters, context) {
    parameters.choice("language", ["javaScript"]);
    parameters.ignore("pythonCode", "notice");
    const mode = parameters.choice("mode", ["runOnceForAllItems", "runOnceForEachItem"]);
    return script({ ...sourceOf(parameters, context, "jsCode"), each: mode === "runOnceForEachItem" });
  },
};

export const aiTransform: Converter = {
  label: "AI Transform",
  types: ["aiTransform"],
  versions: [1],
  becomes: "The code that it was given",
  convert(parameters, context) {
    parameters.ignore("instructions", "codeGeneratedForPrompt");
    return script(sourceOf(parameters, context, "jsCode"));
  },
};

export const functionNode: Converter = {
  label: "Function, Function Item",
  types: ["function", "functionItem"],
  versions: [1],
  becomes: "Their JavaScript",
  convert(parameters, context) {
    const own = sourceOf(parameters, context, "functionCode");
    if (context.node.type.endsWith("function")) return script(own);
    if (/\b[gs]etBinaryData/.test(own.code)) unsupported("It uses getBinaryData or setBinaryData.");
    const code = `async function change(item) {\n${own.code}\n}\n\nconst json = await change($json);\nreturn json === undefined ? null : { ...$input.item, json };`;
    return script({ ...own, code, each: true });
  },
};

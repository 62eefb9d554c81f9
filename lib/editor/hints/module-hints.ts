import { importLine } from "@/lib/script/module-import";
import { toolFunctionName } from "@/lib/script/tool-name";
import { runtimeOf } from "@/lib/steps/code/config";
import { codeFix, type HintRule } from "./hint";
import { callsOf, undefinedName } from "./script-facts";

const NEVER_GLOBAL = ["tools", "store", "link", "connection"];
const GLOBAL_IN_JAVASCRIPT = ["fetch", "collections"];

/** A member of the `runnel` module that is used without its import, or a tool that is called as if it were a global. */
export const missingImport: HintRule = ({ config, record, script }) => {
  const { language, tools } = config;
  const isPython = language === "python";
  const name = undefinedName(record.error?.message);
  const insertImport = (member: string) => ({ from: 0, to: 0, text: `${importLine(member, language)}\n` });

  if (name && (NEVER_GLOBAL.includes(name) || (isPython && GLOBAL_IN_JAVASCRIPT.includes(name))))
    return [
      { message: `\`${name}\` is in the \`runnel\` module.`, fix: codeFix("Import it", script, [insertImport(name)]) },
    ];

  if (!isPython && runtimeOf(config) !== "container") return [];
  const calls = tools.map(toolFunctionName).flatMap((tool) => (script.declares(tool) ? [] : callsOf(script, tool)));
  if (calls.length === 0) return [];
  const edits = calls.map(({ from }) => ({ from, to: from, text: "tools." }));
  const fix = codeFix("Import tools", script, script.declares("tools") ? edits : [...edits, insertImport("tools")]);
  return [{ message: "Tools are not globals here. They are in the `runnel` module.", fix }];
};

export const connectionRefused: HintRule = ({ config, record }) => {
  const name = /This step may not use the connection "([\w-]+)"/.exec(record.error?.message ?? "")?.[1];
  if (!name) return [];
  const fix = { label: `Allow ${name}`, config: { connections: [...new Set([...config.connections, name])] } };
  return [{ message: `\`${name}\` is not among this step's connections.`, fix }];
};

export const toolRefused: HintRule = ({ config, record }) => {
  const name = /This step may not call the tool "([\w-]+)"/.exec(record.error?.message ?? "")?.[1];
  if (!name) return [];
  const fix = { label: `Allow ${name}`, config: { tools: [...new Set([...config.tools, name])] } };
  return [{ message: `\`${name}\` is not among this step's tools.`, fix }];
};

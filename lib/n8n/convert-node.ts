// One node, to the steps that do its work or to a placeholder.
import { findKind } from "@/lib/steps";
import { PASS_ON, script, type Context, type Conversion, type Part, type Script } from "./converter";
import { findConverter } from "./nodes";
import { isEmpty, Parameters } from "./parameters";
import type { Setup } from "@/lib/flow/import-report";
import { comment, js } from "./source";
import { convertTool, type Tool } from "./tools";
import { Unsupported, unsupported } from "./unsupported";
import type { Node, Wire } from "./workflow";

export interface Converted extends Conversion {
  /** Why it is a placeholder. */
  refusal?: string;
  needs: string[];
  remarks: string[];
  connection?: Setup;
  tools?: Map<Node, Tool>;
  isOtherTrigger?: boolean;
  /** The flow's variables that it reads. */
  variables: string[];
}

export interface Surroundings {
  incoming: Wire[];
  outgoing: Wire[];
  /** The wires from its model, its tools and so on, and theirs. */
  serving: Wire[];
  timeZone: string;
  portOf: Context["portOf"];
  isMentioned: Context["isMentioned"];
  nameConnection(setup: Omit<Setup, "name">, owner: Node): Setup;
  /** It is a placeholder whatever its settings. */
  refusal?: string;
}

export const FAILED_PORT = "failed";

const LACKING =
  /\$(?:jmes[pP]ath|evaluateExpression|secrets|parameter|nodeVersion|fromA[Ii]|response|request|pageCount|position|resumeWebhookUrl|webhookId)\b|\$execution\.(?:customData|resume\w*Url)|\$prevNode\.(?:outputIndex|runIndex)|\$input\.(?:params|context)\b|(?:\$node(?:\[[^\]]*\]|\.\w+)|\$\((?:"[^"]*"|'[^']*')\))\.(?:context|params|parameter|runIndex)\b|helpers\.(?:request|\w+WithAuthentication)\b/;
const VARIABLE = /\$(?:env|vars)\b(?:\??\.(\w+)|\[["'](\w+)["']\])?/g;

export const lastScriptOf = ({ parts, afterLoop }: Conversion): Script | undefined => {
  const last = parts.at(-1);
  return afterLoop ?? (last && "script" in last ? last.script : undefined);
};

export const refusalLine = (reason: string): string => `n8n.unsupported(${js(reason)});`;

function placeholder(node: Node, { outgoing, serving }: Surroundings, reason: string | undefined): Conversion {
  const count = Math.min(100, Math.max(0, ...outgoing.map(({ output }) => output + 1)));
  const kept = ({ type, typeVersion, parameters, credentials }: Node) => ({
    ...{ type, typeVersion, parameters },
    credentials: Object.keys(credentials).length > 0 ? credentials : undefined,
  });
  const attached = serving.length > 0 ? serving.map(({ from }) => ({ name: from.name, ...kept(from) })) : undefined;
  return script({
    summary: `Not converted: ${node.type.split(".").at(-1)}`,
    code: `${refusalLine(reason ?? "")}\n\nconst node = ${js({ ...kept(node), attached })};\n\n${PASS_ON}`,
    outputs: count > 1 ? Array.from({ length: count }, (_, at) => `output ${at + 1}`) : undefined,
  });
}

/** As in n8n, an item that fails is given with its error, and the others go on. */
function catching(node: Node, own: Script, hasPort: boolean): Script {
  const json = hasPort && own.each ? "{ ...$json, error: error.message }" : "{ error: error.message }";
  const give = own.onFailure ?? `return { json: ${json}${hasPort ? `, port: "${FAILED_PORT}"` : ""} };`;
  const [imports = ""] = /^(import .*\n+)+/.exec(own.code) ?? [];
  const rest = own.code.slice(imports.length);
  // Indenting would change the text of a template literal.
  const body = rest.includes("`") ? rest : rest.replace(/^(?=.)/gm, "  ");
  const code = node.retryOnFail
    ? `for (let tries = 1; ; tries++) try {\n${body}\n  return;\n} catch (error) {\n  if (tries >= ${triesOf(node)}) ${give}\n  await sleep(${pauseOf(node)});\n}`
    : `try {\n${body}\n} catch (error) {\n  ${give}\n}`;
  return { ...own, code: imports + code, outputs: hasPort ? [...(own.outputs ?? ["out"]), FAILED_PORT] : own.outputs };
}

export const triesOf = ({ maxTries }: Node): number => Math.min(5, Math.max(2, Math.round(maxTries)));
export const pauseOf = ({ waitBetweenTries }: Node): number => Math.min(5000, Math.max(0, waitBetweenTries));
export const goesOnAfterError = ({ onError, continueOnFail }: Node): boolean =>
  onError === undefined ? continueOnFail : onError !== "stopWorkflow";

function checkPart(part: Part): void {
  if ("script" in part) {
    const { code } = part.script;
    const lacking = LACKING.exec(
      code.includes("n8n.pages(") ? code.replace(/\$(response|pageCount)\b/g, "") : code,
    )?.[0];
    if (lacking) unsupported(`It uses ${lacking.slice(0, 80)}, which Runnel does not have.`);
    if ((part.script.outputs?.length ?? 0) > 90) unsupported("It has too many outputs.");
    return;
  }
  const issue = findKind(part.kind)?.config.safeParse(part.config).error?.issues[0];
  if (issue) unsupported(`Runnel cannot take its ${issue.path.join(".")}: ${issue.message}.`);
}

function servingOf(owner: Node, all: Wire[]): Wire[] {
  const found = new Set(all.filter(({ to }) => to === owner));
  for (const { from } of found) for (const wire of all) if (wire.to === from) found.add(wire);
  if ([...found].some(({ from }) => from === owner)) unsupported(`"${owner.name}" is attached to itself.`);
  return [...found];
}

function convert(node: Node, around: Surroundings): Converted {
  if (around.refusal) unsupported(around.refusal);
  const converter = findConverter(node.type) ?? unsupported(`Runnel has no converter for ${node.type}.`);
  if (!converter.versions.includes(node.typeVersion))
    unsupported(`Runnel does not know version ${node.typeVersion} of ${converter.label}.`);
  const result: Converted = { parts: [], needs: [], remarks: [], variables: [] };
  const read = new Map([[node, new Parameters(node.parameters)]]);
  const context: Context = {
    ...around,
    node,
    version: node.typeVersion,
    attached: (type, owner = node) =>
      around.serving
        .filter((wire) => wire.to === owner && wire.type === type && !wire.from.disabled)
        .map(({ from }) => {
          const parameters = read.get(from) ?? new Parameters(from.parameters, `${from.name}: `);
          read.set(from, parameters);
          return { node: from, parameters };
        }),
    tools: () =>
      context.attached("ai_tool").flatMap(({ node: own, parameters }) => {
        // An agent that is a tool has a model and tools of its own.
        const serving = servingOf(own, around.serving);
        for (const { from } of serving) read.set(from, new Parameters({}));
        const alone = (ordinary: Node) => ({
          ...{ ...around, incoming: [], outgoing: [] },
          serving: serving.map((wire) => (wire.to === own ? { ...wire, to: ordinary } : wire)),
        });
        const connect = (setup: Omit<Setup, "name">) => around.nameConnection(setup, own);
        const tool = convertTool(own, parameters, connect, (ordinary) => convertNode(ordinary, alone(ordinary)));
        (result.tools ??= new Map()).set(own, tool);
        for (const [inner, its] of tool.work?.converted.tools ?? []) result.tools.set(inner, its);
        return tool.names;
      }),
    connect: (setup, owner = node) => (result.connection = around.nameConnection(setup, owner)).name,
    needs: (text) => void result.needs.push(text),
    remark: (text) => void result.remarks.push(text),
  };
  Object.assign(result, converter.convert(read.get(node) as Parameters, context));
  for (const parameters of read.values()) parameters.assertAllRead();
  const unread = around.serving.find(({ from }) => !read.has(from) && !from.disabled);
  if (unread) unsupported(`Runnel does not convert "${unread.from.name}", which is attached to it.`);

  const { parts, aside, afterLoop } = result;
  for (const part of [...parts, ...(aside ? [aside] : []), ...(afterLoop ? [{ script: afterLoop }] : [])]) {
    checkPart(part);
    if (!("script" in part)) continue;
    part.script.code = part.script.code.replace(VARIABLE, (whole, dotted?: string, quoted?: string) => {
      result.variables.push(dotted ?? quoted ?? unsupported("It reads $env or $vars by a name that is not fixed."));
      return whole.replace("$env", () => "$vars");
    });
  }
  if (result.connection && !converter.isTrigger && around.serving.length === 0 && isEmpty(node.parameters))
    result.needs.push("The export holds none of its settings, so it does what a new node does. Check its code.");

  if (goesOnAfterError(node) && !converter.isTrigger && !result.loop) {
    const [only, other] = result.parts;
    if (only && !other && "script" in only && !result.aside)
      only.script = catching(node, only.script, node.onError === "continueErrorOutput");
    else if (node.onError === "continueErrorOutput" && around.outgoing.some(({ output }) => output > 0))
      unsupported("Runnel does not convert this node's error output.");
    else result.remarks.push("In n8n the run went on when this node failed. Here it stops, unless you set On error.");
  }
  return result;
}

/** A trigger that converts, and that the flow does not keep. Its step never runs, and holds its branch's wires. */
export const otherTrigger = (keptName: string): Converted => ({
  ...script({ summary: "Another trigger, which starts a flow of its own", code: PASS_ON }),
  needs: [`A flow has one trigger, and this one keeps "${keptName}". This trigger needs a flow of its own.`],
  ...{ remarks: [], variables: [], isOtherTrigger: true },
});

export function convertNode(node: Node, around: Surroundings): Converted {
  let result: Converted;
  try {
    result = convert(node, around);
    const outputs = result.loop ? 2 : (lastScriptOf(result)?.outputs?.length ?? 1);
    if (around.outgoing.some(({ output }) => output >= outputs))
      result.remarks.push("A wire left by an output that this node does not have, and is left out.");
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    result = {
      ...placeholder(node, around, error.message),
      refusal: error.message,
      needs: [],
      remarks: [],
      variables: [],
    };
  }
  // A disabled node only passes its items on, which takes one step.
  if (
    node.disabled &&
    !result.refusal &&
    (result.parts.length > 1 || result.aside || result.loop || !lastScriptOf(result))
  )
    return convertNode(node, { ...around, refusal: "It was disabled. Add the step anew to use it." });
  const own = lastScriptOf(result);
  if (own && node.notes.trim()) own.code = `${own.summary ? "\n" : ""}${comment(node.notes)}\n${own.code}`;
  return result;
}

import { isIdentifier, isJsonObject, valueAt } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { isAssignedTo, type Access, type Analysis } from "../completion/analysis";
import { pythonSubscript } from "../completion/notation";
import type { TextEdit } from "../completion/suggestion";
import { isMadeMember } from "../completion/n8n-names";
import { fieldOf, fieldsOf, hasObjects } from "../shapes/shape";
import { codeFix, placeOf, spanOf, type Hint, type HintRule, type Tested } from "./hint";
import { nearestName } from "./nearest";
import { freeNames, isGuarded, undefinedName } from "./script-facts";

const LISTED_FIELDS = 6;

export const dotsInPython: HintRule = ({ script, record }) => {
  if (!record.error?.message.startsWith("AttributeError: 'dict'")) return [];
  const dotted = script
    .accesses()
    .filter((access) => access.dotted && !script.isCalled(access) && hasObjects(script.shapeOf(access.object)));
  const first = dotted.find(({ node }) => placeOf(script.code, node.to).line === record.error?.line) ?? dotted[0];
  const edits = dotted.map(({ object, node, key }) => ({ from: object.to, to: node.to, text: pythonSubscript(key) }));
  const example = first ? `${script.textOf(first.object)}${pythonSubscript(first.key)}` : 'state["name"]';
  return [
    {
      message: `Objects are plain dicts in Python: write \`${example}\`.`,
      fix: first && codeFix("Use subscripts", script, edits),
    },
  ];
};

export const EMPTY_STATE: Hint = {
  message:
    "`state` is empty because Node mode runs this step alone. Give it in the Input ctx, or run the earlier steps too.",
  fix: { label: "Use Previous mode", mode: "previous" },
};

export const emptyState: HintRule = ({ script, scope, mode }) => {
  if (mode !== "node" || Object.keys(scope.state).length > 0 || !freeNames(script).has("state")) return [];
  const read = script.all("VariableName").find((node) => script.textOf(node) === "state");
  return [{ ...EMPTY_STATE, span: read && spanOf(read) }];
};

function renameKey(script: Analysis, { object, node, keyNode, dotted }: Access, key: string): TextEdit {
  if (!dotted) return { ...spanOf(keyNode), text: JSON.stringify(key) };
  if (isIdentifier(key)) return { ...spanOf(keyNode), text: key };
  const optional = script.code.slice(object.to, keyNode.from).includes("?.") ? "?." : "";
  return { from: object.to, to: node.to, text: `${optional}[${JSON.stringify(key)}]` };
}

function explainMissing({ script, scope, record }: Tested, access: Access): Hint | undefined {
  const { object, key, keyNode } = access;
  const owner = script.textOf(object);
  const span = spanOf(keyNode);
  const canUseLastOutput = owner === "input" && script.names.some(({ name }) => name === "last_output");
  if (canUseLastOutput && valueAt(scope.lastOutput, [key]) !== undefined)
    return {
      message: `\`${key}\` is in \`last_output\`, the previous step's output. \`input\` is what the run started with.`,
      span,
      fix: codeFix("Read last_output", script, [{ ...spanOf(object), text: "last_output" }]),
    };

  const shape = script.shapeOf(object);
  const fields = [...fieldsOf(shape).keys()];
  const nearest = nearestName(key, fields);
  const missing = `\`${owner}\` has no field \`${key}\`.`;
  const failedHere = record.error?.line === placeOf(script.code, keyNode.from).line;
  if (!failedHere && isGuarded(script, access.node)) return undefined;
  if (nearest) {
    const fix = codeFix(`Use ${nearest}`, script, [renameKey(script, access, nearest)]);
    return { message: `${missing} The nearest is \`${nearest}\`.`, span, fix };
  }
  // Only some items of a list are sampled, so one that was not may have the field.
  if (!failedHere && shape.samples.length > 1) return undefined;
  const listed = fields.slice(0, LISTED_FIELDS).map((field) => `\`${field}\``);
  const has =
    fields.length === 0 ? "It is empty." : `It has ${listed.join(", ")}${fields.length > LISTED_FIELDS ? ", …" : "."}`;
  return { message: `${missing} ${has}`, span };
}

export const missingPaths: HintRule = (tested) => {
  const { script, config, record } = tested;
  const accesses = script.accesses();
  const written = new Set(accesses.filter(({ node }) => isAssignedTo(node)).map(({ key }) => key));
  const explainedElsewhere = emptyState(tested).length > 0 ? "state" : undefined;
  const missing = accesses.filter((access) => {
    const shape = script.shapeOf(access.object);
    // Python raises on a missing key, so there only the key that it names is in doubt.
    if (config.language === "python" && record.error?.message !== `KeyError: '${access.key}'`) return false;
    return (
      // Its quotes have only just been typed.
      access.key !== "" &&
      shape.samples.length > 0 &&
      shape.samples.every(isJsonObject) &&
      fieldOf(shape, access.key).samples.length === 0 &&
      !written.has(access.key) &&
      !(config.style === "n8n" && isMadeMember(access.key, shape)) &&
      !script.isCalled(access) &&
      // The guest adds members to `context` that its data does not show.
      ![explainedElsewhere, "context"].includes(script.textOf(access.object))
    );
  });
  return missing.slice(0, 20).flatMap((access) => explainMissing(tested, access) ?? []);
};

/** Excel starts a UTF-8 file with a byte-order mark, which Python keeps as part of the first column's name. */
export const byteOrderMark: HintRule = ({ script, scope, record }) => {
  if (!record.error?.message.startsWith("KeyError")) return [];
  const decodings = [...script.code.matchAll(/\.decode\((?:["']utf-?8["'])?\)/gi)];
  // Those three bytes are 77u/ in base64.
  if (decodings.length === 0 || !stringifyJson([scope.input, scope.lastOutput]).includes('"base64":"77u/')) return [];
  const edits = decodings.map(({ 0: call, index }) => ({
    from: index,
    to: index + call.length,
    text: '.decode("utf-8-sig")',
  }));
  return [
    {
      message: "The file starts with a byte-order mark, which hides in its first name. `utf-8-sig` drops it.",
      fix: codeFix("Decode as utf-8-sig", script, edits),
    },
  ];
};

export const misspeltName: HintRule = ({ script, record }) => {
  const name = undefinedName(record.error?.message);
  const nearest =
    name &&
    nearestName(
      name,
      script.names.map((known) => known.name),
    );
  if (!nearest || nearest === name) return [];
  const uses = script.all("VariableName").filter((node) => script.textOf(node) === name);
  const edits = uses.map((node) => ({ ...spanOf(node), text: nearest }));
  return [{ message: `The nearest name in scope is \`${nearest}\`.`, fix: codeFix(`Use ${nearest}`, script, edits) }];
};

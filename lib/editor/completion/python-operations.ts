// What Python's completion knows of `connection(name).call(operation, params=…, body=…)`.
import type { SyntaxNode } from "@lezer/common";
import { exampleOf } from "@/lib/openapi/example";
import { argumentsSchema, propertiesOf, type Schema } from "@/lib/openapi/operation";
import { shapeOf, UNKNOWN, type Shape } from "../shapes/shape";
import type { ApiTypes } from "./operation-types";
import type { PythonAnalysis } from "./python-analysis";
import { argumentsOf } from "./python-bindings";

type Apis = Readonly<Record<string, ApiTypes>>;

/** For a node that is such a call. */
function callAt(script: PythonAnalysis, node: SyntaxNode | null | undefined, apis: Apis) {
  const method = node?.name === "CallExpression" && node.firstChild ? script.accessOf(node.firstChild) : undefined;
  if (!node || method?.key !== "call") return undefined;
  const opening = (method.object.name === "VariableName" && script.bindingOf(method.object)?.source) || method.object;
  if (
    opening.name !== "CallExpression" ||
    script.importedName(opening.firstChild as SyntaxNode) !== "runnel.connection"
  )
    return undefined;
  const api = apis[script.literalOf(argumentsOf(opening)[0]) ?? ""];
  const id = script.literalOf(argumentsOf(node)[0]);
  return api?.named && { api, operation: api.named.find((one) => one.id === id) };
}

export function replyOfCall(script: PythonAnalysis, node: SyntaxNode, apis: Apis = {}): Shape | undefined {
  const call = callAt(script, node, apis);
  if (!call?.operation) return call && UNKNOWN;
  const body = exampleOf(call.operation.reply);
  return shapeOf(/\bfull_response\s*=\s*True/.test(script.textOf(node)) ? { status: 200, headers: {}, body } : body);
}

/** The schema of a value that is written inside the call's `params` or `body`. */
function schemaAt(script: PythonAnalysis, node: SyntaxNode, apis: Apis): Schema | undefined {
  const { parent, prevSibling: mark } = node;
  if (!parent) return undefined;
  if (parent.name === "ArgList") {
    const operation = mark?.name === "AssignOp" ? callAt(script, parent.parent, apis)?.operation : undefined;
    return operation && argumentsSchema(operation).properties?.[script.textOf(mark?.prevSibling)];
  }
  if (parent.name === "ArrayExpression") return schemaAt(script, parent, apis)?.items;
  const key =
    parent.name === "DictionaryExpression" && mark?.name === ":" ? script.literalOf(mark.prevSibling) : undefined;
  return key === undefined ? undefined : propertiesOf(schemaAt(script, parent, apis) ?? {})[key];
}

/** The operations, fields or choices that may be written in this string. */
export function namesInCall(script: PythonAnalysis, text: SyntaxNode, apis: Apis = {}): string[] | undefined {
  const { parent, prevSibling: mark } = text;
  if (mark?.name === "(") return callAt(script, parent?.parent, apis)?.api.operations.map(({ id }) => id);
  // With no colon yet, a dict parses as a set.
  const isKey = mark?.name !== ":" && (parent?.name === "DictionaryExpression" || parent?.name === "SetExpression");
  const schema = schemaAt(script, isKey ? parent : text, apis);
  return schema && (isKey ? Object.keys(propertiesOf(schema)) : schema.enum?.filter((one) => typeof one === "string"));
}

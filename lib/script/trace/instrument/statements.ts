import type { AnyNode, ForInStatement, ForOfStatement, ForStatement, VariableDeclaration } from "acorn";
import { namesIn } from "@/lib/script/prepare/syntax-tree";
import { CALL, HOOKS, type Range, type Writer } from "./writer";

const declaredBy = ({ declarations }: VariableDeclaration) => declarations.flatMap(({ id }) => namesIn(id));

const showing = (names: string[]) =>
  names.length > 0 ? `${CALL}.isWanted&&${HOOKS}.declared(${CALL},{${names.join()}});` : "";

/** A statement with its labels, which must stay on their loop, or with its `export`. */
export function wholeOf(writer: Writer, node: AnyNode): AnyNode {
  const parent = writer.tree.parentOf(node);
  return parent && /^(Labeled|Export)/.test(parent.type) ? wholeOf(writer, parent) : node;
}

function markBefore(writer: Writer, node: AnyNode, range: Range = node, scope: AnyNode = node): string {
  const mark = writer.site(range, scope);
  writer.before(wholeOf(writer, node).start, `${mark};`);
  return mark;
}

/** Makes an expression show its value, and begin with `mark`. */
export const showValue = (writer: Writer, node: Range, mark?: string): void =>
  writer.around(node, `${HOOKS}.value(${CALL},(${mark ? `${mark},` : ""}`, "))");

/** A body that is one statement becomes several. */
function enclose(writer: Writer, body: AnyNode, opening = "", closing = "") {
  if (opening || (body.type !== "BlockStatement" && body.type !== "IfStatement"))
    writer.around(body, `{${opening}`, `${closing}}`);
}

/** From a statement's start to the bracket that ends its head. */
function headOf({ source }: Writer, node: AnyNode, last: Range): Range {
  return {
    start: node.start,
    end: last.end + (/^[ ;)]*\)/.exec(source.slice(last.end, last.end + 8))?.[0].length ?? 0),
  };
}

function markFor(writer: Writer, node: ForStatement) {
  const { init, test, update, body } = node;
  const head = headOf(writer, node, update ?? test ?? init ?? { start: node.start, end: node.start + "for".length });
  const names = init?.type === "VariableDeclaration" ? declaredBy(init) : [];
  const last = init?.type === "VariableDeclaration" && init.declarations.at(-1);
  if (last && writer.detail === "writes") writer.after(last.end, `,{}=${writer.wrote(names, node)}`);
  // With an update, each later pass begins there. Without one, the first pass needs a moment only for its `init`.
  const mark = init || update ? markBefore(writer, node, head) : writer.site(head, node);
  const repeated = update ?? test;
  if (repeated) writer.around(repeated, `(${mark},`, ")");
  enclose(writer, body, (repeated ? "" : `${mark};`) + showing(names));
}

function markForEach(writer: Writer, node: ForInStatement | ForOfStatement) {
  const { left, right, body } = node;
  const names = left.type === "VariableDeclaration" ? declaredBy(left) : namesIn(left);
  const pass = `${writer.site(headOf(writer, node, right), node)};${showing(names)}${writer.wrote(names, node)};`;
  if (node.type === "ForOfStatement" && node.await) {
    writer.around(right, `${HOOKS}.away(${CALL},(`, "))");
    enclose(writer, body, `${pass}try{`, `}finally{${HOOKS}.away(${CALL})}`);
  } else enclose(writer, body, pass);
  markBefore(writer, node, right, writer.tree.parentOf(node));
}

export function markStatement(writer: Writer, node: AnyNode): void {
  const parent = writer.tree.parentOf(node);
  switch (node.type) {
    case "ExpressionStatement":
      if (node.directive === undefined) showValue(writer, node.expression, writer.site(node, node));
      return;
    case "VariableDeclaration": {
      if (parent?.type.startsWith("For") && (parent as ForStatement).body !== node) return;
      const given = node.declarations.flatMap(({ id, init }) => (init ? namesIn(id) : []));
      writer.after(
        node.end,
        `;${showing(given)}${writer.wrote(node.kind === "var" ? given : declaredBy(node), node)};`,
      );
      return void markBefore(writer, node);
    }
    case "ReturnStatement":
      if (node.argument) showValue(writer, node.argument);
      return void markBefore(writer, node);
    case "ExportDefaultDeclaration":
      if (!/Function|Declaration/.test(node.declaration.type)) markBefore(writer, node);
      return;
    case "ClassDeclaration":
      return void markBefore(writer, node, { start: node.start, end: node.body.start + 1 });
    case "ThrowStatement":
    case "BreakStatement":
    case "ContinueStatement":
    case "DebuggerStatement":
      return void markBefore(writer, node);
    case "IfStatement":
      showValue(writer, node.test, writer.site(headOf(writer, node, node.test), node));
      enclose(writer, node.consequent);
      if (node.alternate) enclose(writer, node.alternate);
      return;
    case "SwitchStatement":
      return showValue(writer, node.discriminant, writer.site(headOf(writer, node, node.discriminant), parent ?? node));
    case "WhileStatement":
    case "DoWhileStatement": {
      const head = node.type === "WhileStatement" ? headOf(writer, node, node.test) : node.test;
      showValue(writer, node.test, writer.site(head, node));
      return enclose(writer, node.body);
    }
    case "WithStatement":
      return enclose(writer, node.body);
    case "ForStatement":
      return markFor(writer, node);
    case "ForInStatement":
    case "ForOfStatement":
      return markForEach(writer, node);
  }
}

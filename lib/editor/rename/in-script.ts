import type { SyntaxNode } from "@lezer/common";
import type { Language } from "@/lib/script/job";
import { contains, isAssignedTo, isFirstChild, type Analysis } from "../completion/analysis";
import { JavaScriptAnalysis } from "../completion/javascript-analysis";
import { PythonAnalysis } from "../completion/python-analysis";
import type { Findings } from "./holders";

export interface ScriptSearch {
  from: string;
  to: string;
  /** The names that have a field under the key. */
  holders: string[];
  /** When the key is itself a top-level name: the holder whose field it is. */
  spread?: string;
}

const JS_SCOPES =
  /^(Script|Block|ForStatement|CatchClause|ArrowFunction|Function(Expression|Declaration)|MethodDeclaration|Property)$/;
const LOOK_UPS = ["get", "pop", "getStep"];
// A variable never hides one of these, so under such a name it is reached through its holder.
const PYTHON_BUILT_INS = new Set(
  `abs all any bin bool bytes chr dict dir filter float format hash help hex id int iter len list map max min next
  object open ord pow print range round set slice sorted str sum super tuple type zip`.split(/\s+/),
);

export const analyse = (code: string, language: Language): Analysis =>
  language === "python" ? new PythonAnalysis(code, []) : new JavaScriptAnalysis(code, []);

/** Whether a use of a name means something that the script itself declared. */
function isOwn(script: Analysis, use: SyntaxNode): boolean {
  if (script instanceof PythonAnalysis) {
    const isKeywordArgument = use.parent?.name === "ArgList" && use.nextSibling?.name === "AssignOp";
    return isKeywordArgument || script.bindingOf(use) !== undefined;
  }
  return script.all("VariableDefinition").some((definition) => {
    if (script.textOf(definition) !== script.textOf(use)) return false;
    let scope = definition.parent?.name === "FunctionDeclaration" ? definition.parent.parent : definition.parent;
    const isHoisted = !!definition.parent?.getChild("var");
    while (scope && (!JS_SCOPES.test(scope.name) || (isHoisted && /^(Block|ForStatement)$/.test(scope.name))))
      scope = scope.parent;
    return !!scope && contains(scope, use);
  });
}

/** Looks through `(steps)`, `steps!` and `steps as T`. */
function unwrap(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  const isCast = parent?.name === "BinaryExpression" && node.nextSibling?.name === "as";
  return parent && (isCast || /^(Parenthesized|Postfix)Expression$/.test(parent.name)) ? unwrap(parent) : node;
}

class Search {
  readonly found: Findings = { splices: [], doubts: [] };

  constructor(
    private readonly script: Analysis,
    private readonly wanted: ScriptSearch,
  ) {}

  private replace({ from, to }: SyntaxNode, text: string) {
    this.found.splices.push({ start: from, end: to, text });
  }

  private doubt({ from }: SyntaxNode, reason: string) {
    this.found.doubts.push({ at: from, reason });
  }

  /** The name that a node spells out, as an identifier or plain quoted text. */
  private spelled(node: SyntaxNode | null | undefined): string | undefined {
    const text = this.script.textOf(node);
    if (node?.name === "PropertyName") return text;
    return node?.name.endsWith("String") ? /^(["'`])([^\\{]*)\1$/.exec(text)?.[2] : undefined;
  }

  /** The nodes that name the fields read from a use of a holder, or `undefined` if that cannot be told. */
  private fieldsRead(use: SyntaxNode): (SyntaxNode | null | undefined)[] | undefined {
    const node = unwrap(use);
    const { parent, prevSibling } = node;
    if (parent?.name === "MemberExpression" && isFirstChild(node)) {
      const key =
        parent.getChild("PropertyName") ?? (parent.getChild("Subscript") ?? parent).getChild("[")?.nextSibling;
      const call = isFirstChild(parent) ? parent.parent?.getChild("ArgList") : null;
      if (!call) return [key];
      const method = this.script.textOf(key);
      if (LOOK_UPS.includes(method)) return [call.firstChild?.nextSibling];
      return ["items", "keys"].includes(method) ? undefined : [];
    }
    if (parent?.name === "BinaryExpression" && prevSibling?.name === "in") return [parent.firstChild];
    const pattern = prevSibling?.name === "Equals" ? prevSibling.prevSibling : null;
    return pattern?.name === "ObjectPattern"
      ? pattern.getChildren("PatternProperty").map(({ firstChild }) => firstChild)
      : undefined;
  }

  private field(node: SyntaxNode) {
    const { from, to } = this.wanted;
    const text = this.script.textOf(node);
    if (node.name === "VariableDefinition" && text === from) this.replace(node, `${to}: ${from}`);
    else if (this.spelled(node) === from) this.replace(node, text.replace(from, to));
  }

  holder(use: SyntaxNode) {
    const { from } = this.wanted;
    const name = this.script.textOf(use);
    const fields = this.fieldsRead(use);
    if (isOwn(this.script, use)) {
      if (fields?.some((node) => this.spelled(node) === from))
        this.doubt(use, `The script has its own ${name} here, and reads ${from} from it.`);
    } else if (!fields) this.doubt(use, `It uses ${name} as a whole, in which the field ${from} has a new name.`);
    else {
      for (const node of fields) {
        if (node && (node.name === "VariableDefinition" || this.spelled(node) !== undefined)) this.field(node);
        else this.doubt(use, `It reads a field of ${name} whose name is worked out as it runs.`);
      }
    }
  }

  /** `context` also has `getStep` as a global, and lists the steps with their keys as values. */
  stepLookUps() {
    for (const text of this.script.all("String").filter((node) => this.spelled(node) === this.wanted.from)) {
      if (this.found.splices.some(({ start }) => start === text.from)) continue;
      if (this.script.textOf(text.parent?.prevSibling) === "getStep") this.field(text);
      else if (text.parent?.name === "BinaryExpression")
        this.doubt(text, `It compares something with "${this.wanted.from}".`);
    }
  }

  topLevelName(spread: string) {
    const { script } = this;
    const { from, to } = this.wanted;
    const isPython = script instanceof PythonAnalysis;
    if (isPython && PYTHON_BUILT_INS.has(from)) return;
    const shorthands = script.all("PropertyDefinition").filter(({ nextSibling }) => !nextSibling);
    const names = [...script.all("VariableName"), ...shorthands];
    const uses = names.filter((node) => script.textOf(node) === from && !isOwn(script, node));
    if (uses[0] && (isPython ? script.declares(from) : uses.some(isAssignedTo)))
      return this.doubt(uses[0], `The script both reads ${from} and gives it a new value.`);
    const isTaken =
      script.declares(to) || names.some((node) => script.textOf(node) === to) || (isPython && PYTHON_BUILT_INS.has(to));
    const isKeyword = analyse(`x = ${to}`, isPython ? "python" : "javascript").all("VariableName").length < 2;
    const text = isTaken || isKeyword ? `${spread}["${to}"]` : to;
    for (const use of uses) this.replace(use, use.name === "PropertyDefinition" ? `${from}: ${text}` : text);
  }
}

export function findInScript(code: string, language: Language, wanted: ScriptSearch): Findings {
  const script = analyse(code, language);
  const search = new Search(script, wanted);
  for (const use of script.all("VariableName")) if (wanted.holders.includes(script.textOf(use))) search.holder(use);
  if (wanted.holders.includes("context")) search.stepLookUps();
  if (wanted.spread) search.topLevelName(wanted.spread);
  const [broken] = script.all("⚠");
  if (broken && code.includes(wanted.from))
    search.found.doubts.push({
      at: broken.from,
      reason: "The script has a syntax error, so a use may have been missed.",
    });
  return search.found;
}

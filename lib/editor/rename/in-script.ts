import type { SyntaxNode } from "@lezer/common";
import { isContextMember } from "@/lib/script/guest/context";
import type { Language } from "@/lib/script/job";
import { analyse } from "../completion/analyse";
import { isAssignedTo, isFirstChild, type Analysis } from "../completion/analysis";
import { PythonAnalysis } from "../completion/python-analysis";
import { isBuiltIn, isGlobalName } from "../hints/globals";
import { isKeywordArgument, shorthandsOf } from "../hints/script-facts";
import { newMeaning, type Findings } from "./holders";

export interface ScriptSearch {
  from: string;
  to: string;
  /** The names that have a field under the key. */
  holders: string[];
  /** When the key is itself a top-level name: the holder whose field it is. */
  spread?: string;
}

const LOOK_UPS = ["get", "pop", "getStep"];

/** Whether a use of a name means something that the script itself declared. */
const isOwn = (script: Analysis, use: SyntaxNode): boolean =>
  script instanceof PythonAnalysis
    ? isKeywordArgument(use) || script.bindingOf(use) !== undefined
    : script.scopeOf(use) !== undefined;

/** Looks through `(steps)`, `steps!` and `steps as T`. */
function unwrap(node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  const isCast = parent?.name === "BinaryExpression" && node.nextSibling?.name === "as";
  return parent && (isCast || /^(Parenthesized|Postfix)Expression$/.test(parent.name)) ? unwrap(parent) : node;
}

/** The name that a node spells out, as an identifier or plain quoted text. */
function spelled(script: Analysis, node: SyntaxNode | null | undefined): string | undefined {
  const text = script.textOf(node);
  if (node?.name === "PropertyName") return text;
  return node?.name.endsWith("String") ? /^(["'`])([^\\{]*)\1$/.exec(text)?.[2] : undefined;
}

/** The nodes that name the fields read from a use of a holder, or `undefined` if that cannot be told. */
function fieldsRead(script: Analysis, use: SyntaxNode): (SyntaxNode | null | undefined)[] | undefined {
  const node = unwrap(use);
  const { parent, prevSibling } = node;
  if (parent?.name === "MemberExpression" && isFirstChild(node)) {
    const key = parent.getChild("PropertyName") ?? (parent.getChild("Subscript") ?? parent).getChild("[")?.nextSibling;
    const call = isFirstChild(parent) ? parent.parent?.getChild("ArgList") : null;
    if (!call) return [key];
    const method = script.textOf(key);
    if (LOOK_UPS.includes(method)) return [call.firstChild?.nextSibling];
    return ["items", "keys"].includes(method) ? undefined : [];
  }
  if (parent?.name === "BinaryExpression" && prevSibling?.name === "in") return [parent.firstChild];
  const pattern = prevSibling?.name === "Equals" ? prevSibling.prevSibling : null;
  return pattern?.name === "ObjectPattern"
    ? pattern.getChildren("PatternProperty").map(({ firstChild }) => firstChild)
    : undefined;
}

const fieldName = (script: Analysis, node: SyntaxNode | null | undefined) =>
  node?.name === "VariableDefinition" ? script.textOf(node) : spelled(script, node);

/** Each use of a name from outside the script, with the field that is read from it where that can be told. */
export function outerReads(code: string, language: Language): [name: string, field?: string][] {
  const script = analyse(code, language);
  const uses = [...script.all("VariableName"), ...shorthandsOf(script)].filter((use) => !isOwn(script, use));
  return uses.flatMap((use) => {
    const fields = fieldsRead(script, use) ?? [];
    return (fields.length > 0 ? fields : [undefined]).map((node): [string, string?] => [
      script.textOf(use),
      fieldName(script, node),
    ]);
  });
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

  private field(node: SyntaxNode) {
    const { from, to } = this.wanted;
    const text = this.script.textOf(node);
    if (node.name === "VariableDefinition" && text === from) this.replace(node, `${to}: ${from}`);
    else if (spelled(this.script, node) === from) this.replace(node, text.replace(from, to));
  }

  /** `context.trigger` is the request whatever the steps are called, so a step of such a name is read by `getStep`. */
  private onContext(node: SyntaxNode) {
    const { from, to } = this.wanted;
    const { parent } = node;
    const isLookUp = parent?.name === "ArgList";
    if (!isLookUp && isContextMember(from)) return;
    if (isLookUp || !isContextMember(to)) return this.field(node);
    if ((spelled(this.script, node) ?? this.script.textOf(node)) !== from) return;
    const object = parent?.name === "MemberExpression" && parent.firstChild;
    if (object) this.found.splices.push({ start: object.to, end: parent.to, text: `.getStep("${to}")` });
    else this.doubt(node, `context.${to} is not the step. Read it with context.getStep("${to}").`);
  }

  holder(use: SyntaxNode) {
    const { from, to } = this.wanted;
    const name = this.script.textOf(use);
    const fields = fieldsRead(this.script, use);
    if (isOwn(this.script, use)) {
      if (fields?.some((node) => spelled(this.script, node) === from))
        this.doubt(use, `The script has its own ${name} here, and reads ${from} from it.`);
    } else if (!fields) this.doubt(use, `It uses ${name} as a whole, in which the field ${from} has a new name.`);
    else {
      for (const node of fields) {
        const key = fieldName(this.script, node);
        if (!node || key === undefined)
          this.doubt(use, `It reads a field of ${name} whose name is worked out as it runs.`);
        else if (name === "context") this.onContext(node);
        else if (key === to) this.doubt(use, newMeaning(`The field ${to} of ${name}`));
        else this.field(node);
      }
    }
  }

  /** `context` also has `getStep` as a global, and lists the steps with their keys as values. */
  stepLookUps() {
    for (const text of this.script.all("String").filter((node) => spelled(this.script, node) === this.wanted.from)) {
      if (this.found.splices.some(({ start }) => start === text.from)) continue;
      if (this.script.textOf(text.parent?.prevSibling) === "getStep") this.field(text);
      else if (text.parent?.name === "BinaryExpression")
        this.doubt(text, `It compares something with "${this.wanted.from}".`);
    }
  }

  /** `link("key")`, of the `runnel` module. */
  links() {
    for (const text of this.script.all("String"))
      if (text.parent?.name === "ArgList" && /^(runnel\.)?link$/.test(this.script.textOf(text.parent.prevSibling)))
        this.field(text);
  }

  topLevelName(spread: string) {
    const { script } = this;
    const { from, to } = this.wanted;
    const isPython = script instanceof PythonAnalysis;
    const names = [...script.all("VariableName"), ...shorthandsOf(script)];
    const language = isPython ? "python" : "javascript";
    const isGlobal = isGlobalName(to, language);
    const rival = !isGlobal && names.find((node) => script.textOf(node) === to && !isOwn(script, node));
    if (rival) this.doubt(rival, newMeaning(to));
    if (isBuiltIn(from, language)) return;
    const uses = names.filter((node) => script.textOf(node) === from && !isOwn(script, node));
    if (uses[0] && (isPython ? script.declares(from) : uses.some(isAssignedTo)))
      return this.doubt(uses[0], `The script both reads ${from} and gives it a new value.`);
    const isTaken = script.declares(to) || names.some((node) => script.textOf(node) === to) || isGlobal;
    const isKeyword = analyse(`x = ${to}`, language).all("VariableName").length < 2;
    const text = isTaken || isKeyword ? `${spread}["${to}"]` : to;
    for (const use of uses) this.replace(use, use.name === "PropertyDefinition" ? `${from}: ${text}` : text);
  }
}

export function findInScript(code: string, language: Language, wanted: ScriptSearch): Findings {
  const script = analyse(code, language);
  const search = new Search(script, wanted);
  for (const use of script.all("VariableName")) if (wanted.holders.includes(script.textOf(use))) search.holder(use);
  if (wanted.holders.includes("context")) search.stepLookUps();
  if (code.includes("runnel")) search.links();
  if (wanted.spread) search.topLevelName(wanted.spread);
  const [broken] = script.all("⚠");
  if (broken && code.includes(wanted.from))
    search.found.doubts.push({
      at: broken.from,
      reason: "The script has a syntax error, so a use may have been missed.",
    });
  return search.found;
}

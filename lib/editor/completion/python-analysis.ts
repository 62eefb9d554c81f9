import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import type { Json } from "@/lib/flow/json";
import {
  childOf,
  fieldOf,
  fieldsOf,
  hasArrays,
  itemsOf,
  listOf,
  mergeShapes,
  partOf,
  shapeOf,
  UNKNOWN,
  type ScopeName,
  type Shape,
} from "../shapes/shape";
import { Analysis, childrenOf, contains, type Access, type FieldRead } from "./analysis";
import { argumentsOf, findBindings, isSeenAt, type Binding } from "./python-bindings";

const valuesOf = (shape: Shape) => mergeShapes([...fieldsOf(shape).values()]);
const keysOf = (shape: Shape) => shapeOf(...fieldsOf(shape).keys());
/** What a `for` takes from a value: the items of a list, or the keys of a dict. */
const iterate = (shape: Shape) => (hasArrays(shape) ? itemsOf(shape) : keysOf(shape));

const same = ([first = UNKNOWN]: Shape[]) => listOf(iterate(first));
const one = ([first = UNKNOWN]: Shape[]) => iterate(first);

const FUNCTIONS = new Map<string, (given: Shape[]) => Shape>([
  ...["sorted", "list", "reversed", "tuple", "iter"].map((name) => [name, same] as const),
  ...["min", "max", "next"].map((name) => [name, one] as const),
  ["dict", ([first = UNKNOWN]) => first],
  ["filter", (given) => same(given.slice(1))],
  ["enumerate", (given) => shapeOf(one(given).samples.map((item, at) => [at, item]))],
  [
    "zip",
    (given) => shapeOf(one(given).samples.map((_, at) => given.map((list) => iterate(list).samples[at] ?? null))),
  ],
]);

const METHODS = new Map<string, (object: Shape) => Shape>([
  ["values", (object) => listOf(valuesOf(object))],
  ["keys", (object) => listOf(keysOf(object))],
  ["items", (object) => shapeOf([...fieldsOf(object)].map(([key, { samples }]) => [key, samples[0] ?? null]))],
  ["pop", itemsOf],
  ["copy", (object) => object],
]);

export class PythonAnalysis extends Analysis {
  readonly bindings: Binding[];

  constructor(code: string, names: readonly ScopeName[]) {
    super(code, parser.parse(code), names);
    this.bindings = findBindings(this);
  }

  declares(name: string): boolean {
    return this.bindings.some((binding) => binding.name === name);
  }

  protected declarations(): [string, SyntaxNode][] {
    const globals = this.all("global").flatMap(({ parent }) => parent?.getChildren("VariableName") ?? []);
    return this.bindings.map(({ name, node, within }) => {
      const isGlobal = within && globals.some((one) => this.textOf(one) === name && contains(within, one));
      const body = node.parent?.parent;
      const owner = body?.parent?.name === "ClassDefinition" ? body : within;
      return [name, (!isGlobal && owner) || this.tree.topNode];
    });
  }

  accessOf(node: SyntaxNode): Access | undefined {
    const object = node.firstChild;
    if (node.name !== "MemberExpression" || !object) return undefined;
    const property = node.getChild("PropertyName");
    const keyNode = property ?? node.getChild("Subscript")?.firstChild?.nextSibling;
    const key = property ? this.textOf(property) : this.literalOf(keyNode);
    return keyNode && key !== undefined ? { node, object, key, keyNode, dotted: property !== null } : undefined;
  }

  override fieldReads(): FieldRead[] {
    const gets = this.all("CallExpression").flatMap((call) => {
      const method = this.accessOf(call.firstChild as SyntaxNode);
      const [keyNode] = argumentsOf(call);
      const key = this.literalOf(keyNode);
      return method?.key === "get" && keyNode && key !== undefined
        ? { owner: this.shapeOf(method.object), key, keyNode }
        : [];
    });
    return [...super.fieldReads(), ...gets];
  }

  bindingOf(variable: SyntaxNode): Binding | undefined {
    const name = this.textOf(variable);
    const candidates = this.bindings.filter((binding) => binding.name === name);
    return (
      candidates.find(({ node }) => node.from === variable.from) ??
      candidates.findLast((binding) => isSeenAt(binding, variable))
    );
  }

  /** The dotted name of the module, or member of one, that an expression stands for. */
  importedName(node: SyntaxNode): string | undefined {
    if (node.name === "VariableName") return this.bindingOf(node)?.imported;
    const access = this.accessOf(node);
    const outer = access?.dotted && this.importedName(access.object);
    return outer ? `${outer}.${access.key}` : undefined;
  }

  protected infer(node: SyntaxNode): Shape {
    const inner = node.firstChild?.nextSibling;
    switch (node.name) {
      case "VariableName": {
        const binding = this.bindingOf(node);
        if (!binding) return this.provided(this.textOf(node));
        const source = this.shapeOf(binding.source);
        return binding.unpack.reduce(partOf, binding.iterates ? iterate(source) : source);
      }
      case "MemberExpression":
        return this.member(node);
      case "CallExpression":
        return this.call(node);
      case "ParenthesizedExpression":
        return this.shapeOf(inner);
      case "BinaryExpression":
        return inner?.name === "or" ? this.shapeOf(node.firstChild) : UNKNOWN;
      case "ArrayExpression":
      case "ArrayComprehensionExpression":
      case "ComprehensionExpression":
        return listOf(this.shapeOf(inner));
      case "DictionaryExpression":
        return shapeOf(Object.fromEntries(childrenOf(node).flatMap((child) => this.entry(child))));
      case "String":
        return shapeOf(this.literalOf(node));
      default:
        return UNKNOWN;
    }
  }

  private entry(colon: SyntaxNode): [string, Json][] {
    const key = colon.name === ":" ? this.literalOf(colon.prevSibling) : undefined;
    return key === undefined ? [] : [[key, this.shapeOf(colon.nextSibling).samples[0] ?? null]];
  }

  private member(node: SyntaxNode): Shape {
    const object = this.shapeOf(node.firstChild);
    const access = this.accessOf(node);
    if (access) return fieldOf(object, access.key);
    const index = node.getChild("Subscript")?.firstChild?.nextSibling;
    if (index?.name === "Slice") return object;
    return hasArrays(object) ? childOf(object, Number.parseInt(this.textOf(index)) || 0) : valuesOf(object);
  }

  private call(node: SyntaxNode): Shape {
    const callee = node.firstChild as SyntaxNode;
    const given = argumentsOf(node);
    const method = this.accessOf(callee);
    if (!method) {
      const isGenerator = node.getChild("ArgList")?.getChild("for");
      const shapes = isGenerator ? [listOf(this.shapeOf(given[0]))] : given.map((value) => this.shapeOf(value));
      return FUNCTIONS.get(this.textOf(callee))?.(shapes) ?? UNKNOWN;
    }
    const object = this.shapeOf(method.object);
    const key = this.literalOf(given[0]);
    if (key !== undefined && ["get", "pop", "setdefault"].includes(method.key)) return fieldOf(object, key);
    return METHODS.get(method.key)?.(object) ?? UNKNOWN;
  }
}

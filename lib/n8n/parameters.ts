// How a converter reads a node. Whatever it has not read by the end makes the node unsupported.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { fromText } from "./expression";
import { Code } from "./source";
import { unsupported } from "./unsupported";

export const isEmpty = (value: Json): boolean =>
  value === null || value === "" || (typeof value === "object" && Object.values(value).every(isEmpty));

/** Expressions may be at any depth. */
function withExpressions(value: Json | undefined, tag?: "json"): unknown {
  if (typeof value === "string") return fromText(value, tag);
  if (Array.isArray(value)) return value.map((one) => withExpressions(one));
  if (!isJsonObject(value)) return value;
  // A resource locator, which n8n's form shows as a choice of list, link or id.
  if (value.__rl) return withExpressions(value.value ?? "");
  return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, withExpressions(one)]));
}

export class Parameters {
  readonly #unread: Set<string>;
  readonly #groups = new Map<string, Parameters[]>();

  constructor(
    private readonly given: JsonObject,
    private readonly path = "",
  ) {
    this.#unread = new Set(Object.keys(given));
  }

  /** As it stands in the export. */
  raw(name: string): Json | undefined {
    this.#unread.delete(name);
    return Object.hasOwn(this.given, name) ? this.given[name] : undefined;
  }

  has(name: string): boolean {
    return Object.hasOwn(this.given, name);
  }

  /** For what only changes how n8n shows the node, or has no effect in its mode. */
  ignore(...names: string[]): void {
    for (const name of names) {
      this.#unread.delete(name);
      this.#groups.delete(name);
    }
  }

  /** A value, or the `Code` that gives it. Exports leave defaults out, so each read names its own. */
  value(name: string, fallback?: Json, tag?: "json"): unknown {
    const given = this.raw(name);
    return withExpressions(given === undefined ? fallback : given, tag);
  }

  /** `undefined` in place of empty text. */
  optional(name: string): unknown {
    const value = this.value(name);
    return value === "" || value === null ? undefined : value;
  }

  #fixed(name: string, fallback: Json): unknown {
    const value = this.value(name) ?? fallback;
    if (!(value instanceof Code)) return value;
    if (/^(true|false|-?[\d.]+)$/.test(value.text)) return JSON.parse(value.text);
    return unsupported(`Its setting ${this.path}${name} is an expression, and Runnel needs a fixed value there.`);
  }

  #refuse(name: string): never {
    const shown = String(JSON.stringify(this.raw(name), (_, one) => (typeof one === "bigint" ? String(one) : one)));
    return unsupported(`Runnel does not convert ${this.path}${name} set to ${shown.slice(0, 80)}.`);
  }

  text(name: string, fallback = ""): string {
    const value = this.#fixed(name, fallback);
    return typeof value === "object" ? this.#refuse(name) : String(value);
  }

  number(name: string, fallback: number): number {
    const value = Number(this.#fixed(name, fallback));
    return Number.isFinite(value) ? value : this.#refuse(name);
  }

  flag(name: string, fallback = false): boolean {
    const value = this.#fixed(name, fallback);
    // An empty expression is false.
    if (value === "" || value === "true") return value === "true";
    return typeof value === "boolean" ? value : this.#refuse(name);
  }

  /** The first is the default. */
  choice<const Choice extends string>(
    name: string,
    choices: readonly Choice[],
    fallback: string = choices[0] ?? "",
  ): Choice {
    const value = this.text(name, fallback);
    if (choices.includes(value as Choice)) return value as Choice;
    return this.has(name) ? this.#refuse(name) : unsupported(`Runnel does not convert its ${name} "${value}".`);
  }

  /** Those of these settings that are given, by their names. */
  pick(...names: string[]): Record<string, unknown> {
    return Object.fromEntries(names.map((name) => [name, this.optional(name)]));
  }

  /** Only this value is converted. */
  only(name: string, wanted: boolean | string | number): void {
    if (this.#fixed(name, wanted) !== wanted) this.#refuse(name);
  }

  #inner(name: string): Parameters[] {
    const known = this.#groups.get(name);
    if (known) return known;
    const given = this.raw(name) ?? [];
    const inner = (Array.isArray(given) ? given : [given]).map((one) =>
      isJsonObject(one) ? new Parameters(one, `${this.path}${name}.`) : this.#refuse(name),
    );
    this.#groups.set(name, inner);
    return inner;
  }

  /** The settings inside one, by a path such as `options.clashHandling.values`. */
  group(path: string): Parameters {
    return path.split(".").reduce<Parameters>((outer, name) => {
      const [first = new Parameters({}), other] = outer.#inner(name);
      return other ? outer.#refuse(name) : first;
    }, this);
  }

  list(path: string): Parameters[] {
    const at = path.lastIndexOf(".");
    return (at < 0 ? this : this.group(path.slice(0, at))).#inner(path.slice(at + 1));
  }

  get options(): Parameters {
    return this.group("options");
  }

  assertAllRead(): void {
    for (const name of this.#unread)
      if (!isEmpty(this.given[name] as Json)) unsupported(`Runnel does not know its setting ${this.path}${name}.`);
    for (const inner of this.#groups.values()) for (const one of inner) one.assertAllRead();
  }
}

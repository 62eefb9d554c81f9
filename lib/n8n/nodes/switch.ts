import { script, versions, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js } from "../source";
import { unsupported } from "../unsupported";
import { createTests, OLD_TYPES, oldTest } from "./conditions";

const RESERVED = ["error", "failed", "then", "next"];

/** Names that can be ports, each once. */
export function portNames(wanted: string[]): string[] {
  const taken = new Set(RESERVED);
  return wanted.map((given, at) => {
    const stem =
      given
        .replace(/["\\\p{Cc}]/gu, "")
        .trim()
        .slice(0, 34) || String(at);
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem} ${count}`;
    taken.add(name);
    return name;
  });
}

function numbered(count: number): string[] {
  if (!Number.isInteger(count) || count < 1 || count > 90) unsupported(`It has ${count} outputs.`);
  return portNames(Array.from({ length: count }, () => ""));
}

function byExpression(parameters: Parameters, count: number): Conversion {
  const outputs = numbered(count);
  const code = `return { ...item, port: String(Number(${js(parameters.value("output", 0))})) };`;
  return script({ summary: "Route by an expression", code, each: true, outputs });
}

function byRules(
  rules: [test: string, port?: string][],
  outputs: string[],
  fallback?: string,
  opening = "",
  toAll = false,
) {
  if (outputs.length === 0 || rules.some(([, port]) => port === undefined)) unsupported("A rule has no output.");
  const give = (port?: string) => (port === undefined ? "null" : `{ ...item, port: ${js(port)} }`);
  const lines = toAll
    ? [
        "const given = [];",
        ...rules.map(([test, port]) => `if (${test}) given.push(${give(port)});`),
        fallback === undefined ? "return given;" : `return given.length > 0 ? given : ${give(fallback)};`,
      ]
    : [...rules.map(([test, port]) => `if (${test}) return ${give(port)};`), `return ${give(fallback)};`];
  return script({ summary: "Route by rules", code: opening + lines.join("\n"), each: true, outputs });
}

function firstVersions(parameters: Parameters, version: number): Conversion {
  const type = parameters.choice("dataType", ["number", "string", "boolean", "dateTime"]);
  const opening = `const value = ${js(parameters.value("value1", OLD_TYPES[type][1]))};\n`;
  const rules = parameters.list("rules.rules");
  const outputs = version === 1 ? numbered(4) : portNames(rules.map((rule) => rule.text("outputKey")));
  const tests = rules.map((rule, at): [string, string?] => [
    oldTest(type, code("value"), rule),
    outputs[version === 1 ? rule.number("output", 0) : at],
  ]);
  return byRules(tests, outputs, outputs[parameters.number("fallbackOutput", -1)], opening);
}

export const switchNode: Converter = {
  label: "Switch",
  types: ["switch"],
  versions: [1, 2, ...versions(3, 3.4)],
  becomes: "A script with a port for each output",
  convert(parameters, { version }) {
    if (parameters.choice("mode", ["rules", "expression"]) === "expression")
      return byExpression(
        parameters,
        version === 1 ? 4 : parameters.number(version < 3 ? "outputsAmount" : "numberOutputs", 4),
      );
    if (version < 3) return firstVersions(parameters, version);
    const { options } = parameters;
    const rules = parameters.list("rules.values");
    const tests = createTests(parameters);
    const fallback = options.text("fallbackOutput", "none");
    const extra = options.text("renameFallbackOutput") || "Fallback";
    const names = rules.map(
      (rule) => (rule.ignore("renameOutput"), String(rule.raw("outputKey") ?? "").replace(/^=/, "")),
    );
    const outputs = portNames(fallback === "extra" ? [...names, extra] : names);
    const otherwise = fallback === "extra" ? outputs.at(-1) : outputs[Number(fallback)];
    if (fallback !== "none" && otherwise === undefined) unsupported(`It has no output ${fallback} to fall back on.`);
    const written = rules.map((rule, at): [string, string?] => [tests.write(rule.group("conditions")), outputs[at]]);
    return byRules(written, outputs, otherwise, tests.preamble(), options.flag("allMatchingOutputs"));
  },
};

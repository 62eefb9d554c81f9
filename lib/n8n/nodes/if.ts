import { script, versions, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { createTests, inShort, joinTests, oldTests } from "./conditions";

function testOf(parameters: Parameters, version: number, needsAll: () => boolean) {
  const tests = version >= 2 ? createTests(parameters) : undefined;
  const test = tests?.write(parameters.group("conditions")) ?? joinTests(oldTests(parameters), needsAll());
  const opening = `${tests?.preamble() ?? ""}const passes =${test.includes("\n") ? "\n  " : " "}${test};\n`;
  return { summary: inShort(test), opening };
}

export const ifNode: Converter = {
  label: "If",
  types: ["if"],
  versions: [1, ...versions(2, 2.3)],
  becomes: "A script with the ports `true` and `false`",
  convert(parameters, { version }) {
    const { summary, opening } = testOf(
      parameters,
      version,
      () => parameters.choice("combineOperation", ["all", "any"]) === "all",
    );
    const code = `${opening}return { ...item, port: passes ? "true" : "false" };`;
    return script({
      summary,
      code,
      each: true,
      outputs: ["true", "false"],
      onFailure: 'return { ...item, port: "false" };',
    });
  },
};

export const filter: Converter = {
  label: "Filter",
  types: ["filter"],
  versions: [1, ...versions(2, 2.3)],
  becomes: "A script that drops items",
  convert(parameters, { version }) {
    const { summary, opening } = testOf(
      parameters,
      version,
      () => parameters.choice("combineConditions", ["AND", "OR"]) === "AND",
    );
    return script({
      summary: `Keep ${summary}`,
      code: `${opening}return passes ? item : null;`,
      each: true,
      onFailure: "return null;",
    });
  },
};

// The conditions of If, Filter and Switch, as JavaScript.
import { compare, conditions } from "@/lib/script/n8n/library/conditions";
import type { Parameters } from "../parameters";
import { call, js } from "../source";

const TYPES = ["string", "number", "boolean", "dateTime", "array", "object"] as const;
const UNARY = ["exists", "notExists", "empty", "notEmpty", "true", "false"];
const operationsOf = (type: (typeof TYPES)[number]) => Object.keys(conditions()[type](undefined));

export const joinTests = (tests: string[], needsAll: boolean): string =>
  tests.join(needsAll ? " &&\n  " : " ||\n  ") || String(needsAll);

/** Writes the tests of one node. `preamble` then has what they need ahead of them. */
export function createTests(node: Parameters) {
  const isLoose = node.flag("looseTypeValidation") || node.options.flag("looseTypeValidation");
  const ignoresCase = node.options.flag("ignoreCase");
  const manners = new Map<string, string>();

  function testerOf(options: Parameters): string {
    options.ignore("leftValue");
    const loose = options.choice("typeValidation", ["strict", "loose"], isLoose ? "loose" : "strict") === "loose";
    const version = Number(options.choice("version", ["1", "2", "3"]));
    const manner = js({
      loose: loose || undefined,
      ignoreCase: !options.flag("caseSensitive", !ignoresCase) || undefined,
      version: version === 3 || (loose && version === 1) ? version : undefined,
    });
    if (manner === "{}") return "n8n.is";
    if (!manners.has(manner)) manners.set(manner, `is${manners.size > 0 ? manners.size + 1 : ""}`);
    return manners.get(manner) as string;
  }

  return {
    write(group: Parameters): string {
      const tester = testerOf(group.options);
      const tests = group.list("conditions").map((one) => {
        const operator = one.group("operator");
        one.ignore("id");
        operator.ignore("name", "singleValue", "rightType");
        const type = operator.choice("type", TYPES);
        const operation = operator.choice("operation", operationsOf(type), "equals");
        if (UNARY.includes(operation)) one.ignore("rightValue");
        const right = UNARY.includes(operation) ? "" : js(one.value("rightValue"));
        return `${call(`${tester}.${type}`, one.value("leftValue"))}.${operation}(${right})`;
      });
      return joinTests(tests, group.choice("combinator", ["and", "or"]) === "and");
    },
    preamble: () => [...manners].map(([manner, name]) => `const ${name} = n8n.conditions(${manner});\n`).join(""),
  };
}

/** The first versions' types, each with its default operation and value. */
export const OLD_TYPES = {
  boolean: ["equal", false],
  dateTime: ["after", ""],
  number: ["smaller", 0],
  string: ["equal", ""],
} as const;
export type OldType = keyof typeof OLD_TYPES;

export function oldTest(type: OldType, left: unknown, rule: Parameters): string {
  const [usual, fallback] = OLD_TYPES[type];
  const operation = rule.choice("operation", Object.keys(compare), usual);
  const right = rule.value("value2", fallback);
  return `n8n.compare.${operation}(${[left, ...(operation.endsWith("Empty") ? [] : [right])].map((one) => js(one)).join(", ")})`;
}

export const oldTests = (node: Parameters): string[] =>
  (Object.keys(OLD_TYPES) as OldType[]).flatMap((type) =>
    node.list(`conditions.${type}`).map((one) => oldTest(type, one.value("value1", OLD_TYPES[type][1]), one)),
  );

/** For a card: the tests without the names of their helpers. */
export const inShort = (test: string): string =>
  test.replace(/\b(n8n\.)?is\d*\.\w+\((.*?)\)\.(\w+)\((.*)\)/g, "$2 $3 $4").replace(/n8n\.compare\.|\$json\./g, "");

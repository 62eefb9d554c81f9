import { script, versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Code, js } from "../source";
import { unsupported } from "../unsupported";

const [FIRST, SECOND] = [code("input1"), code("input2")];
const KEPT = {
  keepMatches: undefined,
  keepNonMatches: "nonMatches",
  keepEverything: "everything",
  enrichInput1: "first",
  enrichInput2: "second",
};

type Way = [summary: string, items: Code | string];

function clashOf({ options }: Parameters) {
  const clash = options.group("clashHandling.values");
  const numbered = Array.from({ length: 10 }, (_, at) => `preferInput${at + 1}`);
  const resolve = clash.choice("resolveClash", ["", "preferLast", "addSuffix", ...numbered]);
  return {
    prefer: numbered.indexOf(resolve) + 1 || undefined,
    suffix: resolve === "addSuffix" || undefined,
    shallow: clash.choice("mergeMode", ["deepMerge", "shallowMerge"]) === "shallowMerge" || undefined,
    skipEmpty: clash.flag("overrideEmpty") || undefined,
  };
}

function byFields(parameters: Parameters, version: number): Way {
  const { options } = parameters;
  const pairs = parameters
    .list("mergeByFields.values")
    .map((one) => [one.value("field1", ""), one.value("field2", "")]);
  const names = parameters.text("fieldsToMatchString").split(",");
  const fields = version < 3 || parameters.flag("advanced") ? pairs : names.map((name) => [name.trim(), name.trim()]);
  if (fields.length === 0 || fields.flat().includes("")) unsupported("It names no fields to match.");
  const from = parameters.choice("outputDataFrom", ["both", "input1", "input2"]);
  const settings = {
    keep: KEPT[parameters.choice("joinMode", Object.keys(KEPT) as (keyof typeof KEPT)[])],
    from: from === "both" ? undefined : Number(from.at(-1)),
    firstMatchOnly: options.choice("multipleMatches", ["all", "first"]) === "first" || undefined,
    fuzzy: options.flag("fuzzyCompare") || undefined,
    dots: options.flag("disableDotNotation") ? false : undefined,
    ...clashOf(parameters),
  };
  return [
    `Join on ${fields.map(([name]) => name).join(", ")}`,
    call("n8n.joinByFields", FIRST, SECOND, fields, settings),
  ];
}

function firstVersion(parameters: Parameters): Way {
  const modes = [
    "append",
    "keepKeyMatches",
    "removeKeyMatches",
    "mergeByKey",
    "mergeByIndex",
    "multiplex",
    "passThrough",
    "wait",
  ] as const;
  const mode = parameters.choice("mode", modes);
  if (mode === "append") return ["Append", "[...input1, ...input2]"];
  if (mode === "wait") return ["Wait for both inputs", "[{ json: {} }]"];
  if (mode === "passThrough") return ["Pass one input on", parameters.choice("output", ["input1", "input2"])];
  if (mode === "multiplex") return ["Join each with each", call("n8n.joinAll", FIRST, SECOND, { shallow: true })];
  if (mode === "mergeByIndex") {
    const count = { left: "first", inner: undefined, outer: "longest" }[
      parameters.choice("join", ["left", "inner", "outer"])
    ];
    return ["Join by position", call("n8n.joinByPosition", [FIRST, SECOND], { shallow: true, count })];
  }
  const fields = [parameters.value("propertyName1", ""), parameters.value("propertyName2", "")];
  const way =
    mode === "mergeByKey"
      ? parameters.choice("overwrite", ["always", "blank", "undefined"])
      : mode.replace("KeyMatches", "");
  return [`Match on ${fields[0]}`, call("n8n.matchByKey", FIRST, SECOND, fields, way)];
}

function laterVersions(parameters: Parameters, version: number, inputs: Code[]): Way {
  const mode = parameters.choice("mode", ["append", "combine", "chooseBranch"]);
  if (mode === "append") return ["Append", `[${inputs.map((input) => `...${input}`).join(", ")}]`];
  if (mode === "chooseBranch") {
    parameters.choice("chooseBranchMode", ["waitForAll", "waitForBoth"]);
    const output = parameters.choice(
      "output",
      version < 3 ? ["input1", "input2", "empty"] : ["specifiedInput", "empty"],
    );
    const chosen = output === "specifiedInput" ? inputs[parameters.number("useDataOfInput", 1) - 1] : output;
    const given = output === "empty" ? "[{ json: {} }]" : (chosen ?? unsupported("It chooses an input that it lacks."));
    return ["Wait for both inputs", `input1.length > 0 && input2.length > 0 ? ${given} : []`];
  }
  const ways =
    version < 3
      ? ["mergeByFields", "mergeByPosition", "multiplex"]
      : ["combineByFields", "combineByPosition", "combineAll"];
  const way = ways.indexOf(parameters.choice(version < 3 ? "combinationMode" : "combineBy", ways));
  if (way === 0) return byFields(parameters, version);
  parameters.options.ignore("fuzzyCompare");
  if (way === 2) return ["Join each with each", call("n8n.joinAll", FIRST, SECOND, clashOf(parameters))];
  const count = parameters.options.flag("includeUnpaired") ? "longest" : undefined;
  return ["Join by position", call("n8n.joinByPosition", inputs, { count, ...clashOf(parameters) })];
}

function declare(input: Code, at: number, isAppending: boolean, { incoming, portOf }: Context): string {
  const lists = incoming
    .filter((wire) => wire.input === at)
    .map(
      (wire) =>
        `$input.from(${[`$(${js(wire.from.name)})`, ...[portOf(wire) ?? []].flat().map((port) => js(port))].join(", ")})`,
    );
  const several = isAppending
    ? `[${lists.map((list) => `...${list}`).join(", ")}]`
    : `n8n.onlyOne(${lists.join(", ")})`;
  return `const ${input} = ${lists.length > 1 ? several : (lists[0] ?? "[]")};\n`;
}

export const merge: Converter = {
  label: "Merge",
  types: ["merge"],
  versions: [1, 2, 2.1, ...versions(3, 3.2)],
  becomes: "A script that takes all its edges together. Every mode but SQL.",
  convert(parameters, context) {
    const { version, incoming } = context;
    const count = version < 3 ? 2 : parameters.number("numberInputs", 2);
    if (!(count >= 2 && count <= 10) || incoming.some(({ input }) => input >= count))
      unsupported("A wire leads to an input that it does not have.");
    const inputs = Array.from({ length: count }, (_, at) => code(`input${at + 1}`));
    const [summary, items] = version < 2 ? firstVersion(parameters) : laterVersions(parameters, version, inputs);
    const declared = inputs.map((input, at) => declare(input, at, summary === "Append", context)).join("");
    return script({ summary, code: `${declared}return ${items};`, config: { merges: true } });
  },
};

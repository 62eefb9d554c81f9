// Nodes in which a model chooses each item's output.
import { versions, type Context, type Conversion, type Converter } from "../converter";
import { code, js } from "../source";
import { unsupported } from "../unsupported";
import { asking } from "./agent";
import { modelOf } from "./models";
import { portNames } from "./switch";

interface Sorting {
  text: unknown;
  system: unknown;
  categories: { name: string; description: string }[];
  /** The fewest and the most that the model may choose. */
  range: [number, number];
  /** An item that fits none has an output too. */
  hasOther?: boolean;
  /** The item's `json` for the category `name`. */
  json?: string;
}

function sorting({ text, system, categories, range, hasOther, json }: Sorting, context: Context): Conversion {
  if (categories.length === 0) unsupported("It has no categories.");
  const names = categories.map(({ name }) => name);
  const outputs = portNames(hasOther ? [...names, "Other"] : names);
  const chosen = {
    type: "array",
    description: [
      `The categories that fit the text${range[0] === 0 ? ", or none" : ""}.`,
      ...categories.flatMap(({ name, description }) => (description ? `${name}: ${description}` : [])),
    ].join("\n"),
    ...{ items: { type: "string", enum: names }, minItems: range[0], maxItems: range[1] },
  };
  const schema = { type: "object", properties: { chosen }, required: ["chosen"] };
  const { config, model } = modelOf(context);
  const instructions = code(`String(${js(system)}).replaceAll("{categories}", ${js(names.join(", "))})`);
  const input = `$(${js(`${context.node.name}: items`)}).item`;
  const lines = [
    `const ports = ${js(Object.fromEntries(names.map((name, at) => [name, outputs[at]])))};`,
    `const { json, binary } = ${input};`,
    hasOther && `if ($json.chosen.length === 0) return { json, binary, port: ${js(outputs.at(-1))} };`,
    `return [...new Set($json.chosen)].map((name) => ({ json${json ? `: ${json}` : ""}, binary, port: ports[name] }));`,
  ];
  return {
    ...asking({ ...config, schema }, { model, system: instructions, prompt: text }, "reply"),
    afterLoop: { summary: "Route by the model's choice", code: lines.filter(Boolean).join("\n"), each: true, outputs },
  };
}

export const textClassifier: Converter = {
  label: "Text Classifier",
  types: ["langchain.textClassifier"],
  versions: versions(1, 1.1),
  becomes: "An Agent step, and a script with a port for each category",
  convert(parameters, context) {
    const { options } = parameters;
    options.ignore("enableAutoFixing", "batching");
    const categories = parameters
      .list("categories.categories")
      .map((one) => ({ name: one.text("category"), description: one.text("description") }));
    const given: Sorting = {
      text: parameters.value("inputText", ""),
      system: options.optional("systemPromptTemplate") ?? "Sort the text into these categories: {categories}.",
      categories,
      range: [0, options.flag("multiClass") ? categories.length : 1],
      hasOther: options.choice("fallback", ["discard", "other"]) === "other",
    };
    return sorting(given, context);
  },
};

export const sentimentAnalysis: Converter = {
  label: "Sentiment Analysis",
  types: ["langchain.sentimentAnalysis"],
  versions: versions(1, 1.1),
  becomes: "The same, without detailed results",
  convert(parameters, context) {
    const { options } = parameters;
    options.ignore("enableAutoFixing", "batching");
    options.only("includeDetailedResults", false);
    const names = options.text("categories", "Positive, Neutral, Negative").split(",");
    const given: Sorting = {
      text: parameters.value("inputText", ""),
      system: options.optional("systemPromptTemplate") ?? "Judge the text's sentiment as one of these: {categories}.",
      categories: names.flatMap((name) => (name.trim() ? { name: name.trim(), description: "" } : [])),
      range: [1, 1],
      json: "{ ...json, sentimentAnalysis: { category: name } }",
    };
    return sorting(given, context);
  },
};

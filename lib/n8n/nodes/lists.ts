// The list nodes, and Item Lists, which held them all as its operations.
import { script, versions, type Conversion, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM, ITEMS, js } from "../source";
import { unsupported } from "../unsupported";

const dotsOf = ({ options }: Parameters) => (options.flag("disableDotNotation") ? false : undefined);
const giving = (summary: string, items: unknown, each?: boolean) => script({ summary, code: `return ${items};`, each });

/** Names with commas between them. Item Lists had a list of them until its third version. */
function namesOf(parameters: Parameters, name: string): unknown {
  if (typeof parameters.raw(name) !== "object") return parameters.value(name, "");
  return parameters.list(`${name}.fields`).map((one) => one.value("fieldName", ""));
}

function splitOut(parameters: Parameters): Conversion {
  const { options } = parameters;
  const fields = parameters.optional("fieldToSplitOut") ?? unsupported("It names no field to split.");
  const include = parameters.choice("include", ["noOtherFields", "allOtherFields", "selectedOtherFields"]);
  const only = namesOf(parameters, "fieldsToInclude");
  const settings = {
    into: options.optional("destinationFieldName"),
    keep: { noOtherFields: undefined, allOtherFields: "all", selectedOtherFields: { only } }[include],
    binary: options.flag("includeBinary") || undefined,
    dots: dotsOf(parameters),
  };
  return giving(`Split out ${fields}`, call("n8n.splitOut", ITEM, fields, settings), true);
}

function aggregate(parameters: Parameters): Conversion {
  const { options } = parameters;
  const binary = options.flag("includeBinaries") || undefined;
  options.only("keepOnlyUnique", false);
  if (
    parameters.choice("aggregate", ["aggregateIndividualFields", "aggregateAllItemData"]) === "aggregateAllItemData"
  ) {
    options.ignore("mergeLists", "keepMissing", "disableDotNotation");
    const include = parameters.choice("include", ["allFields", "specifiedFields", "allFieldsExcept"]);
    const [only, except] = [namesOf(parameters, "fieldsToInclude"), namesOf(parameters, "fieldsToExclude")];
    const chosen = { allFields: {}, specifiedFields: { only }, allFieldsExcept: { except } }[include];
    const into = parameters.value("destinationFieldName", "data");
    return giving(`Gather all items in ${into}`, call("n8n.aggregateItems", ITEMS, into, { ...chosen, binary }));
  }
  const fields = parameters.list("fieldsToAggregate.fieldToAggregate").map((one) => {
    const as = one.optional("outputFieldName");
    return { field: one.value("fieldToAggregate", ""), as: one.flag("renameField") ? as : undefined };
  });
  if (fields.length === 0) unsupported("It names no field to aggregate.");
  const settings = {
    mergeLists: options.flag("mergeLists") || undefined,
    keepMissing: options.flag("keepMissing") || undefined,
    dots: dotsOf(parameters),
    binary,
  };
  return giving(
    `Gather ${fields.map(({ field }) => field).join(", ")}`,
    call("n8n.aggregateFields", ITEMS, fields, settings),
  );
}

function limit(parameters: Parameters): Conversion {
  const most = js(parameters.value("maxItems", 1));
  return parameters.choice("keep", ["firstItems", "lastItems"]) === "firstItems"
    ? giving(`Keep the first ${most}`, `$input.all().slice(0, ${most})`)
    : giving(`Keep the last ${most}`, `$input.all().slice(Math.max(0, items.length - ${most}))`);
}

function sort(parameters: Parameters): Conversion {
  const type = parameters.choice("type", ["simple", "random", "code"]);
  if (type === "random") {
    const code =
      "const keyed = $input.all().map((item) => ({ item, key: Math.random() }));\nreturn keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);";
    return script({ summary: "Shuffle", code });
  }
  if (type === "code")
    return giving(
      "Sort by code",
      `$input.all().sort((a, b) => {\n${parameters.text("code") || unsupported("It has no code.")}\n})`,
    );
  const by = parameters.list("sortFieldsUi.sortField").map((one) => ({
    field: one.value("fieldName", ""),
    descending: one.choice("order", ["ascending", "descending"]) === "descending" || undefined,
  }));
  if (by.length === 0) unsupported("It names no field to sort by.");
  return giving(
    `Sort by ${by.map(({ field }) => field).join(", ")}`,
    call("n8n.sortItems", ITEMS, by, { dots: dotsOf(parameters) }),
  );
}

function removeDuplicates(parameters: Parameters): Conversion {
  const compare = parameters.choice("compare", ["allFields", "allFieldsExcept", "selectedFields"]);
  const [only, except] = [namesOf(parameters, "fieldsToCompare"), namesOf(parameters, "fieldsToExclude")];
  const settings = {
    ...{ allFields: {}, selectedFields: { only }, allFieldsExcept: { except } }[compare],
    dropOthers: parameters.options.flag("removeOtherFields") || undefined,
    dots: dotsOf(parameters),
  };
  return giving("Remove duplicates", call("n8n.distinctItems", ITEMS, settings));
}

function removeSeen(parameters: Parameters): Conversion {
  parameters.choice("logic", ["removeItemsWithAlreadySeenKeyValues"]);
  const scope = parameters.options.choice("scope", ["node", "workflow"]) === "node" ? "node" : "global";
  const lines = [
    `const seen = ($getWorkflowStaticData("${scope}").seen ??= []);`,
    `const key = String(${js(parameters.value("dedupeValue", ""))} ?? "");`,
    'if (seen.includes(key)) return { ...item, port: "discarded" };',
    `if (seen.push(key) > ${parameters.options.number("historySize", 10_000)}) seen.shift();`,
    "return item;",
  ];
  return script({
    summary: "Keep what earlier runs have not seen",
    code: lines.join("\n"),
    each: true,
    outputs: ["kept", "discarded"],
  });
}

const AGGREGATIONS = ["count", "append", "average", "concatenate", "countUnique", "max", "min", "sum"];

function summarize(parameters: Parameters, isFirstVersion: boolean): Conversion {
  const { options } = parameters;
  const figures = parameters.list("fieldsToSummarize.values").map((one) => {
    const [separator, custom] = [one.text("separateBy", ","), one.value("customSeparator", "")];
    return {
      field: one.value("field", ""),
      as: one.choice("aggregation", AGGREGATIONS),
      includeEmpty: one.flag("includeEmpty") || undefined,
      separator: separator === "other" ? custom : separator === "," ? undefined : separator,
    };
  });
  if (figures.every(({ field }) => field === "")) unsupported("It names no field to summarize.");
  const settings = {
    by: parameters.optional("fieldsToSplitBy"),
    skipEmpty: options.flag("skipEmptySplitFields") || undefined,
    singleItem: options.choice("outputFormat", ["separateItems", "singleItem"]) === "singleItem" || undefined,
    keysAsText: isFirstVersion || undefined,
    needsFields: (!options.flag("continueIfFieldNotFound") && isFirstVersion) || undefined,
    dots: dotsOf(parameters),
  };
  return giving(
    settings.by ? `Summarize by ${settings.by}` : "Summarize",
    call("n8n.summarize", code("items"), figures, settings),
  );
}

const listNode = (
  label: string,
  type: string,
  becomes: string,
  convert: Converter["convert"],
  known = [1],
): Converter => ({
  ...{ label, becomes, convert },
  types: [type],
  versions: known,
});

const OPERATIONS = {
  splitOutItems: splitOut,
  aggregateItems: aggregate,
  concatenateItems: aggregate,
  summarize: (parameters: Parameters) => summarize(parameters, true),
  ...{ limit, sort, removeDuplicates },
};

export const LIST_NODES = [
  listNode("Split Out", "splitOut", "`n8n.splitOut`", splitOut),
  listNode("Aggregate", "aggregate", "`n8n.aggregateFields` or `n8n.aggregateItems`", aggregate),
  listNode("Limit", "limit", "A slice of the items", limit),
  listNode("Sort", "sort", "`n8n.sortItems`, a shuffle, or its code", sort),
  listNode(
    "Remove Duplicates",
    "removeDuplicates",
    "`n8n.distinctItems`, or keys in static data for those of earlier runs",
    (parameters, { remark }) => {
      const operation = parameters.choice("operation", [
        "removeDuplicateInputItems",
        "removeItemsSeenInPreviousExecutions",
      ]);
      if (operation === "removeDuplicateInputItems") return removeDuplicates(parameters);
      remark("What n8n has seen is not in the export, so the first run keeps every item.");
      return removeSeen(parameters);
    },
    [1, 1.1, 2],
  ),
  listNode(
    "Summarize",
    "summarize",
    "`n8n.summarize`",
    (parameters, { version }) => summarize(parameters, version === 1),
    [1, 1.1],
  ),
  listNode(
    "Item Lists",
    "itemLists",
    "As the node of its operation",
    (parameters) => {
      parameters.only("resource", "itemList");
      return OPERATIONS[parameters.choice("operation", Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[])](
        parameters,
      );
    },
    [1, ...versions(2, 2.2), 3, 3.1],
  ),
];

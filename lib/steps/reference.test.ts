import { format } from "prettier";
import { expect, test } from "vitest";
import { STEP_KINDS } from ".";
import { fieldsOf, isTemplated } from "./field";

function row(field) {
  const { name, label, schema, help, options, when = {} } = field;
  const choices = (options?.map(({ value }) => value) ?? schema.unwrap?.().options ?? []).filter(
    (one) => typeof one === "string",
  );
  const meaning = [
    `${label}${choices.length ? `: ${choices.map((choice) => `\`${choice}\``).join(", ")}` : ""}.`,
    help?.replaceAll("_", "\\_"),
    isTemplated(field) && "Takes templates.",
    when.type &&
      `For ${[when.type]
        .flat()
        .map((type) => `\`${type}\``)
        .join(", ")}.`,
  ];
  const fallback = schema.parse(undefined);
  return `| \`${name}\` | ${fallback === undefined || fallback === "" ? "" : `\`${JSON.stringify(fallback)}\``} | ${meaning.filter(Boolean).join(" ")} |`;
}

const section = ({ kind, label, description, config }) =>
  [
    `## ${label}: \`${kind}\``,
    "",
    `${description}.`,
    "",
    "| Setting | Default | Meaning |",
    "| --- | --- | --- |",
    ...fieldsOf(config).map(row),
  ].join("\n");

test("docs/steps.md is what the definitions say; `npm run test:unit -- --update` remakes it", async () => {
  const opening =
    "# Steps\n\nThe `config` of each kind, made from its definition in `lib/steps`. [Flows](flows.md) explains how steps run.";
  const page = await format([opening, ...STEP_KINDS.map(section)].join("\n\n"), { parser: "markdown" });
  await expect(page).toMatchFileSnapshot("../../docs/steps.md");
});

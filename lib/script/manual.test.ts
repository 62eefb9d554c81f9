// Keeps docs/scripts.md true. After a change to a style or a helper, `vitest --update` rewrites its tables.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { format, resolveConfig } from "prettier";
import { afterAll, beforeAll, expect, it } from "vitest";
import { parseJson } from "@/lib/flow/json-text";
import { startTestServer } from "@/lib/server/testing/test-server";
import { HELPERS } from "./guest/helpers/declarations";
import { LIBRARY_NAMES } from "./library-catalog";
import { STYLES } from "./styles";

const PATH = resolve("docs/scripts.md");
const page = readFileSync(PATH, "utf8");

const code = (text) => `\`${text}\``;
const duration = (ms) => (ms >= 60_000 ? `${ms / 60_000} min` : `${ms / 1000} s`);
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => `${cell}`.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
const perStyle = (cells) => Object.entries(STYLES).map(([id, style]) => [code(id), ...cells(style)]);

const TABLES = {
  styles: table(
    ["`style`", "Python too", "Its value", "With no value", "After an error"],
    perStyle(({ languages, gives, passesThrough, defaultAction }) => [
      languages.includes("python") ? "Yes" : "No",
      gives("javascript").description +
        (languages.includes("python") && gives("python").rule.prints && !gives("javascript").rule.prints
          ? " In Python, print it."
          : ""),
      code(passesThrough ? "last_output" : "null"),
      defaultAction === "continue" ? "The flow goes on" : "The flow stops",
    ]),
  ),
  names: table(
    ["Style", "Name", "Holds"],
    Object.entries(STYLES).flatMap(([id, { names, spread }]) =>
      Object.entries(names).map(([name, { description }], at) => [
        at === 0 ? code(id) : "",
        code(name),
        name === spread ? `${description}. Each entry is also a top-level name.` : description,
      ]),
    ),
  ),
  limits: table(
    ["Style", "Default time", "Time cap", "Default memory", "Memory cap"],
    perStyle(({ time, memoryMb }) => [
      [
        duration(time.defaultMs),
        ...Object.entries(time.defaultMsOn ?? {}).map(([runtime, ms]) => `${duration(ms)} on ${code(runtime)}`),
      ].join("; "),
      duration(time.capMs),
      `${memoryMb.default} MB`,
      `${memoryMb.cap} MB`,
    ]),
  ),
  helpers: table(
    ["Helper", "Gives"],
    HELPERS.map(({ name, signature, summary }) => [code(name + signature), summary]),
  ),
};

it("has tables that match the definitions", async () => {
  const filled = page.replace(
    /(<!-- generated: (\w+) -->)[^]*?(<!-- end -->)/g,
    (_, opening, name, closing) => `${opening}\n\n${TABLES[name]}\n\n${closing}`,
  );
  await expect(await format(filled, { ...(await resolveConfig(PATH)), filepath: PATH })).toMatchFileSnapshot(PATH);
});

it.each(LIBRARY_NAMES)("lists the library %s", (name) => {
  expect(page).toContain(`\n| ${code(name)} `);
});

// The first block is the input. Then come pairs: a script with its style after its language, or a step; and its output.
const [sample, ...blocks] = Array.from(
  page.matchAll(/^```(\w+) ?(\w*)\n([^]*?)^```$/gm),
  ([, language, tag, text]) => ({
    language,
    tag,
    text,
  }),
);
const examples = blocks.flatMap((block, at) => (at % 2 ? [] : [{ ...block, output: blocks[at + 1].text }]));

let server;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.close());

it.each(examples)("has an example that works: $text", async ({ language, tag, text, output }) => {
  const config = { code: text, language: language === "ts" ? "typescript" : "javascript", style: tag || "transform" };
  const step = tag === "step" ? parseJson(text) : { key: "example", kind: "code", config };
  const order = { key: "order", kind: "code", config: { code: "result = input.lines" } };
  const flow = {
    runnel: 1,
    name: "Example",
    steps: [{ key: "start", kind: "trigger", config: {} }, order, step],
    edges: [
      { from: "start", to: "order" },
      { from: "order", to: step.key },
    ],
  };
  const { steps } = await server.api.runs.start({ flow, ctx: { input: parseJson(sample.text) } });
  expect(steps[step.key].error).toBeFalsy();
  expect(steps[step.key].output).toEqual(parseJson(output));
});

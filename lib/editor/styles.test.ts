import { expect, test } from "vitest";
import { startScope } from "@/lib/engine/start-scope";
import { idleRecord } from "@/lib/engine/records";
import { narrowNames } from "@/lib/sandbox/narrow";
import { createPreparer } from "@/lib/script/prepare";
import { sentFor, STYLES } from "@/lib/script/styles";
import { brokenReads } from "./breakage/broken-reads";
import { readCode } from "./clipboard/read-code";
import { analyse } from "./completion/analyse";
import { mainOf } from "./completion/signature";
import { styleOf } from "./hints/recognise-style";
import { renameStep } from "./rename/rename";
import { flowOf, script } from "./testing/flows";

test.each([
  ["return $input.all().map((item) => ({ json: item.json }))", "n8n"],
  ["for (const item of items) item.json.n = 1\nreturn items", "n8n"],
  ["return [{ json: { n: 1 } }]", "n8n"],
  ["const rows = $json.rows.map((json) => ({ json }))\nreturn rows", "n8n"],
  ["return { count: $input.all().length, first: $json.n }", "n8n"],
  ["$input.item.json.n = 1\nreturn $input.item", "n8n", true],
  ["return { n: $json.n, who: $('A').first().json.who }", "n8n", true],
  ["export async function main(id: string, net = 0) { return id }", "arguments"],
  ["function main({ a, b }) { return { sum: a + b } }", "arguments"],
  ["def main(a: int) -> dict:\n    result = a\n    return {'result': result}", "arguments"],
  ["def main():\n    return 1", "arguments"],
  ["def main(a):\n    return a\n\nif __name__ == '__main__':\n    print(main(1))", "arguments"],
  ["function main(ctx) { return ctx.stepId }", "main"],
  ["def main(a):\n    return a\nresult = main(1)", undefined],
  ["return { json: input.a }", undefined],
])("pasted code is recognised: %s", (code, style, each?) => {
  const config = readCode(code);
  expect([config.style, config.each]).toEqual([style, each]);
});

test("a variable named items is not taken for n8n's", () => {
  expect(styleOf(analyse("return items.length", "javascript"), "javascript", "variables")).toBe("variables");
});

test.each([
  [
    "typescript",
    "export async function main(id: string, /* c */ net = 0, note?: A<B, C>) {}",
    "id:string net=0? note:A<B, C>?",
  ],
  [
    "typescript",
    "export const main = ({ a, b: c = 1, d }: { a: number; d?: string }) => {}",
    "a:number b=1? d:string?",
  ],
  ["javascript", "function other() { function main(x) {} }\nexport default function (a, ...rest) {}", "a …"],
  [
    "python",
    "async def main(a, /, b: dict[str, int] = {}, *args, c, **kwargs):\n    pass",
    "a b:dict[str, int]={}? c …",
  ],
])("the signature of main is read in %s: %s", (language, code, expected) => {
  const { parameters, takesRest } = mainOf(analyse(code, language));
  const written = parameters.map(
    ({ name, type, initial, isOptional }) =>
      name + (type ? `:${type}` : "") + (initial ? `=${initial}` : "") + (isOptional ? "?" : ""),
  );
  expect([...written, ...(takesRest ? ["…"] : [])].join(" ")).toBe(expected);
});

const START = { key: "start", kind: "trigger", config: { sample: { input: { id: 1 } } } };
const rows = { ...script("a", "result = [{ n: 1 }]"), name: "Rows" };
const flowWith = (code, style = "n8n") => flowOf([START, rows, script("b", code, { style })], "start>a a>b");
const codeIn = ({ flow }) => flow.steps.at(-1).config.code;

test("a new name or key follows into labels", () => {
  const flow = flowWith(`[$('Rows'), $node.Rows.json, $item(0).$node["Rows"], $items("a"), $("start"), "Rows"]`);
  expect(codeIn(renameStep(flow, "a", "a", { name: "Zoë's" }))).toBe(
    `[$("Zoë's"), $node["Zoë's"].json, $item(0).$node["Zoë's"], $items("a"), $("start"), "Rows"]`,
  );
  expect(codeIn(renameStep(flowWith("[$('Rows'), $('a')]"), "a", "z", { name: "" }))).toBe("[$('z'), $('z')]");
  expect(codeIn(renameStep(flowWith("$('Rows')"), "start", "start", { name: "Rows" }))).toBe("$('a')");
  expect(renameStep(flowWith("\n$(name)"), "a", "z").leftovers).toMatchObject([{ step: "b", line: 2 }]);
  expect(renameStep(flowWith("function main(a) {}", "arguments"), "a", "z").leftovers).toHaveLength(1);
});

test.each([
  [
    "return { a: $json.n + $json.gone, b: $('Rows').item.json.lost, c: $('Other').all(), d: $input.item.binary }",
    "n8n",
    [{ n: 1 }],
    "Other gone lost",
  ],
  ["return $input.all().map((item) => item.json.gone + $vars.absent)", "n8n", [{ n: 1 }], "gone absent"],
  ["function main(n, id, gone, spare = 1) {}", "arguments", { n: 1 }, "gone"],
])("what a script reads and cannot get is found: %s", (code, style, output, names) => {
  const outputs = { byKey: new Map([["a", output]]), reached: new Set(["a", "b"]) };
  const { breakages } = brokenReads(flowWith(code, style), "b", outputs);
  expect(breakages.map(({ name }) => name).sort()).toEqual(names.split(" ").sort());
});

test.each([
  ["return [{ n: 1 }]", {}],
  ["return $('Rows').all().filter((item) => Object.prototype)", { items: true, steps: ["Rows"] }],
  ["return { n: $node.a.json.n }", { steps: ["a"] }],
  ["return $(name).all()", { steps: ["start", "Rows", "b"] }],
])("a script is sent only what it can read: %s", async (code, expected) => {
  const flow = flowWith(code);
  const ancestors = [{ step: rows, record: idleRecord("succeeded", { output: [{ n: 1 }], port: "out" }) }];
  const context = { flow, stepKey: "b", scope: { ...startScope(flow, {}), ancestors } };
  const source = { language: "javascript", code, value: STYLES.n8n.gives("javascript").rule };
  const { reads } = (await createPreparer(undefined)(source)).script;
  const [sent] = Object.values(
    JSON.parse(narrowNames({ source, names: sentFor(STYLES.n8n, context), features: {} }, reads)),
  );
  expect({ items: sent.items && true, steps: sent.steps && Object.keys(sent.steps).sort() }).toEqual({
    ...expected,
    steps: expected.steps?.sort(),
  });
});

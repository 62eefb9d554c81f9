import { expect, test } from "vitest";
import { chain, fileOf, step } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { pdf } from "@/lib/formats/testing/samples";

const run = flowRunner();
const reading = (input, config = {}) => run(chain(step("read", "read-file", config)), { ctx: { input } });

test("reads the one file of an upload, and says what it took it to be", async () => {
  const { output, steps } = await reading({ note: "Hello", list: fileOf("a.csv", "a\tb\n1\t2") }, { delimiter: "tab" });
  expect(output).toEqual([{ a: "1", b: "2" }]);
  expect(steps.read.logs).toEqual([
    { level: "info", text: "Read as CSV, ASCII, separated by tabs, header in row 1, 1 row of 2 columns." },
  ]);
});

test("reads text, with selectors that templates fill", async () => {
  const config = { file: "{{input.page}}", select: { name: "{{input.tag}}" } };
  expect((await reading({ page: "<html><h1>Hat</h1>", tag: "h1" }, config)).output).toEqual({ name: "Hat" });
});

test("reads a PDF's text by page", async () => {
  const { output, error } = await reading(fileOf("a.pdf", pdf("Invoice 7", "Café"), "application/pdf"));
  expect(error ?? output).toEqual(["Invoice 7", "Café"]);
});

test.each([
  [fileOf("scan.pdf", pdf("")), /^The file "scan.pdf" cannot be read. The PDF has no text/],
  [fileOf("a.pdf", "%PDF-1.4 and no more"), /The PDF is damaged/],
  [{ rows: 1 }, /must be a file/],
])("refuses with the cause: %#", async (input, message) => {
  expect((await reading(input)).error).toMatchObject({ reason: "config", message: expect.stringMatching(message) });
});

test.each(["xlsx", "json"])("reads back the %s that Write file names and makes", async (format) => {
  const input = [{ at: "2024-02-29", n: -2.5, text: "=é" }];
  const flow = chain(
    step("write", "write-file", { format, filename: "day {{input[0].at}}" }),
    step("read", "read-file", {}),
  );
  const { output, error, steps } = await run(flow, { ctx: { input } });
  expect(error ?? output).toEqual(input);
  expect(steps.write.output.filename).toBe(`day 2024-02-29.${format}`);
});

test("a CSV is not written under a workbook's name", async () => {
  const { error } = await run(chain(step("write", "write-file", { filename: "a.xlsx" })), { ctx: { input: [] } });
  expect(error.message).toMatch(/ends in .xlsx, and Format is csv/);
});

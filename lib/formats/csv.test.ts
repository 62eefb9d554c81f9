import fc from "fast-check";
import { expect, test } from "vitest";
import { read, reading, write } from "./testing/bundled";

const ROWS = [
  { Name: "Café Nord", Zip: "01234" },
  { Name: "Mill, Old", Zip: "" },
];
const CLEAN = 'Name,Zip\nCafé Nord,01234\n"Mill, Old",\n';
const SEMICOLONS = "Name;Zip\r\nCafé Nord;01234\r\nMill, Old;\r\n";

test.each(
  Object.entries({
    clean: CLEAN,
    "a byte-order mark": `\uFEFF${CLEAN}`,
    "Windows-1252": Buffer.from(SEMICOLONS, "latin1"),
    "UTF-16": Buffer.from(`\uFEFF${SEMICOLONS.replaceAll(";", "\t")}`, "utf16le"),
    "UTF-16 with no mark, high byte first": Buffer.from(CLEAN, "utf16le").swap16(),
    bars: SEMICOLONS.replaceAll(";", "|"),
    "a sep= line": `sep=;\r\n${SEMICOLONS}`,
    "mixed line ends": 'Name,Zip\r\nCafé Nord,01234\n"Mill, Old",\r',
    "empty rows": '\n,\nName,Zip\n\nCafé Nord,01234\n , \n"Mill, Old",\n,\n',
    "a short row": 'Name,Zip\nCafé Nord,01234\n"Mill, Old"',
    "empty columns": ',Name,Zip,\n,Café Nord,01234,\n,"Mill, Old",,\n',
    "spaces after commas": 'Name, Zip\nCafé Nord, 01234\n"Mill, Old", \n',
    "spaces after commas, but not before a quote": 'Name, Zip\nCafé Nord,"01234"\n"Mill, Old",\n',
    "a Markdown fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    "a title": `Contacts\n${CLEAN}`,
    "a padded title of two lines": `Contacts;\r\n2024-03-01;\r\n;\r\n${SEMICOLONS}`,
    "a title with a comma": `Contacts, March\n\n${SEMICOLONS}`,
  }),
)("%s gives the rows of a clean file", async (_, file) => {
  expect(await read(file)).toEqual(ROWS);
});

test.each([
  ["Phone,Phone,,Phone_2\n1,2,3,4", [{ Phone: "1", Phone_3: "2", column_3: "3", Phone_2: "4" }]],
  [
    "a,b\n1,2,3\n4,5",
    [
      { a: "1", b: "2", column_3: "3" },
      { a: "4", b: "5", column_3: "" },
    ],
  ],
  ["__proto__,b\n1,2", [JSON.parse('{"__proto__":"1","b":"2"}')]],
  [
    "a;b\n-12,00;1,5\n3,5;2",
    [
      { a: "-12,00", b: "1,5" },
      { a: "3,5", b: "2" },
    ],
  ],
  [
    "id,tags\n1,a;b;c\n2,d;e;f",
    [
      { id: "1", tags: "a;b;c" },
      { id: "2", tags: "d;e;f" },
    ],
  ],
  [",Total\na,1", [{ column_1: "a", Total: "1" }]],
  ["Sales\nRegion,2023\nEast,4", [{ Region: "East", 2023: "4" }]],
  ["Account,Cash\n\nDate,Text,Sum\n2024-01-02,Tea,3", [{ Date: "2024-01-02", Text: "Tea", Sum: "3" }]],
  ['Email\na@x.example\n"b, c"', [{ Email: "a@x.example" }, { Email: "b, c" }]],
  ['a,b\n"1\r\n2"," ""x"" "', [{ a: "1\n2", b: ' "x" ' }]],
  ["a,b\n", []],
  ["\uFEFF", []],
])("reads %j", async (file, rows) => {
  expect(await read(file)).toEqual(rows);
});

test.each([
  ["a,b;c\nd,e;f", /commas or semicolons. Set Separator/, { delimiter: ";" }, [{ "a,b": "d,e", c: "f" }]],
  ["Sum\n1,5\n2,5", /one column/, { delimiter: ";" }, [{ Sum: "1,5" }, { Sum: "2,5" }]],
  ["Name\nMill, Old\nDoe, J", /one column/, { delimiter: ";" }, [{ Name: "Mill, Old" }, { Name: "Doe, J" }]],
  ["Ada,a@x.example", /no header.*Header row/, { headerRow: 0 }, [{ column_1: "Ada", column_2: "a@x.example" }]],
  ["By,Ada\na,b,c\n1,2,3", /row 1 .* or row 2 .*Header row/, { headerRow: 2 }, [{ a: "1", b: "2", c: "3" }]],
  ["a,\n1,2", /row 1 .* or row 2/, { headerRow: 1 }, [{ a: "1", column_2: "2" }]],
])("refuses %j, and names the setting that settles it", async (file, message, settings, rows) => {
  expect(await read(file)).toMatch(message);
  expect(await read(file, settings)).toEqual(rows);
});

test.each([
  ['a,b\n1,2\n"3,4\n5,6', {}, /line 3 is never closed/],
  ['a,b\n"Big" Joe,2\n"x",1', {}, /line 2 has text after its closing quote/],
  [Buffer.from("a\né", "latin1"), { encoding: "utf-8" }, /not valid UTF-8 text. Set Encoding/],
  ["", {}, /is empty/],
  [`a,b\n${"1,2\n".repeat(20)}\0,3`, {}, /Line 22 has a NUL/],
  ["a", { encoding: "klingon" }, /no encoding "klingon"/],
  [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), {}, /not text/],
  ["a,b\n1,2", { headerRow: 5 }, /Row 5 is empty/],
  ["a,b\n1,2\n3,4", { jsonValues: 5 }, /2 rows of 2 columns/],
])("refuses %j", async (file, settings, message) => {
  expect(await read(file, settings)).toMatch(message);
});

test("one accent at the end of a long file decides its encoding, and another encoding can be named", async () => {
  const text = `id,note\n${"1,the order was sent to the customer\n".repeat(9000)}2,Café\n`;
  for (const encoding of ["utf8", "latin1"]) expect((await read(Buffer.from(text, encoding))).at(-1).note).toBe("Café");
  expect(await read(Buffer.from("610ac8e2e0ed", "hex"), { encoding: "windows-1251" })).toEqual([{ a: "Иван" }]);
});

test("says what it took the file to be", async () => {
  const { facts, warnings } = await reading(Buffer.from(`Contacts\n\n${SEMICOLONS}Total;b;c`, "latin1"));
  expect(facts.join(", ")).toBe(
    'CSV, Windows-1252, separated by semicolons, header in row 3 below "Contacts", 3 rows of 3 columns',
  );
  expect(warnings).toEqual([
    "Row 6 looks like a total, and is kept as a row.",
    'Row 6 is longer than the header, so "c" is in column_3.',
  ]);
});

const cellOf = async (value) => String(await write([[value]], "csv", "|")).slice(1, -2);

test.each(["=1+1", "+1", "-1+1", "@a", " =1", "\t1", "=a\nb", "-2+cmd|x", "-A1"])(
  "%j is written as text",
  async (text) => {
    expect(await cellOf(text)).toBe(`"'${text}"`);
  },
);

test.each([-2.5, "-12,00", "-1.234,50", "-5%", "-1e-7", -9007199254740993n])("%s stays a number", async (value) => {
  expect(await cellOf(value)).toBe(String(value));
});

test("rows of any shape become one table", async () => {
  expect(String(await write([{ "=a": true }, { tags: ["a", "b"], "=a": null }, "loose"], "csv"))).toBe(
    '\uFEFF"\'=a",tags,value\r\ntrue,,\r\n,"[""a"",""b""]",\r\n,,loose\r\n',
  );
});

test("what is written is read back, with no setting", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1é,;|" \n') });
  const rows = fc.array(fc.record({ id: fc.nat().map(String), one: text, two: text }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (given, delimiter) => {
      expect(await read(await write(given, "csv", delimiter))).toEqual(given);
    }),
    { seed: 1, numRuns: 150 },
  );
});

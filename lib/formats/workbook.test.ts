import { CFB } from "@e965/xlsx";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { read, reading, write } from "./testing/bundled";
import { workbook } from "./testing/samples";

const TABLE = [
  ["a", "b"],
  ["x", 1],
];
const ROWS = [{ a: "x", b: 1 }];
const cell = (xml, options) => read(workbook({ S: [["v"], [{ xml }]] }, options));

test.each([
  ['t="b"><v>0</v>', false],
  ["><f>1+1</f><v>2</v>", 2],
  ['t="str"><f>A1</f><v>01234</v>', "01234"],
  ['t="str"><f>A1</f><v>&#233;&amp;lt;</v>', "é&lt;"],
  ['t="e"><f>1/0</f><v>#DIV/0!</v>', "#DIV/0!"],
  ['s="1"><v>45351</v>', "2024-02-29"],
  ['s="1"><v>45351.5</v>', "2024-02-29T12:00:00"],
  ['s="1"><v>1</v>', "1900-01-01"],
  ['s="2"><v>45351.354166666664</v>', "2024-02-29T08:30:00"],
  ['s="3"><v>0.354166666666667</v>', "08:30:00"],
  ['s="4"><v>1.5</v>', "36:00:00"],
  ['s="5"><v>45351</v>', "2024-02-29"],
])("the cell %s is %j", async (xml, v) => {
  expect(await cell(xml)).toEqual([{ v }]);
});

test.each(["1", "true"])("dates may count from 1904", async (flag) => {
  expect(await cell('s="1"><v>43889</v>', { properties: `date1904="${flag}"` })).toEqual([{ v: "2024-02-29" }]);
});

test("a title, empty rows and columns, and empty or hidden sheets change nothing", async () => {
  const loose = [["Stock"], [], [null, "a", "b"], [], [null, "x", 1]];
  expect(await read(workbook({ Empty: [], ".Lists": [["z"]], Stock: loose }))).toEqual(ROWS);
});

test("of several sheets, one must be named", async () => {
  const book = workbook({ Notes: [["Read me"]], Stock: TABLE });
  expect(await read(book)).toMatch(/several sheets: "Notes", "Stock". Set Sheet/);
  for (const sheet of ["stock", "2"]) expect(await read(book, { sheet })).toEqual(ROWS);
  expect(await read(book, { sheet: "3" })).toMatch(/no sheet "3". Set Sheet to one of "Notes", "Stock"/);
});

test("notes after a table are passed over, and that and text among numbers are said", async () => {
  const { value, warnings } = await reading(workbook({ Stock: [...TABLE, ["y", "1,5"]], Notes: [["Read me"]] }));
  expect(value).toHaveLength(2);
  expect(warnings).toEqual([
    expect.stringMatching(/^Not read: "Notes"/),
    'Row 3 has the text "1,5" among the numbers of b.',
  ]);
  expect(await read(workbook({ May: TABLE, June: TABLE }))).toMatch(/several sheets/);
});

/** Has the archive's directory give another size for its last part. */
function claiming(size, book) {
  book.writeUInt32LE(size, book.lastIndexOf("PK\x01\x02") + 24);
  return book;
}

test("what cannot be read right is refused with its cause", async () => {
  const book = workbook({ S: TABLE }, { level: 0 });
  const padded = () => workbook({ S: TABLE }, { extra: { "pad.xml": " ".repeat(100_000) } });
  const locked = CFB.utils.cfb_new();
  for (const name of ["EncryptionInfo", "EncryptedPackage"]) CFB.utils.cfb_add(locked, name, Buffer.alloc(64));

  expect(await cell("><f>1+1</f><v></v>")).toMatch(/formula in A2 has no saved value/);
  expect(await read(book.subarray(0, -30))).toMatch(/damaged or cut off/);
  expect(await read(Buffer.from(book.toString("latin1").replace("<v>1<", "<v>7<"), "latin1"))).toMatch(/damaged/);
  expect(await read(CFB.write(locked, { type: "buffer" }))).toMatch(/password/);
  expect(await read(claiming(2 ** 30, padded()))).toMatch(/inflates to 1024 MB, and the limit is 128 MB/);
  expect(await read(claiming(10, padded()))).toMatch(/damaged/);
  expect(await read("a,b", { filename: "a.xlsx" })).toMatch(/not a workbook.*set Format/);
  expect(await read(book, { format: "csv" })).toMatch(/is a workbook, and Format is csv/);
});

test("what is written holds no formula, is read back as it was, and has the same bytes each time", async () => {
  const texts = [
    "=1+1",
    "01234",
    " é\n😀 ",
    "<&amp;>",
    "_x0041_",
    "\x01",
    "2024-02-29",
    "2024-02-29T08:30:00",
    "2024-02-30",
  ];
  const rows = [...texts, -2.5, true, null].map((value, id) => ({ id, value }));
  const book = await write(rows, "xlsx");
  expect(await read(book)).toEqual(rows);
  expect(await write(rows, "xlsx")).toEqual(book);
  const sheet = strFromU8(unzipSync(book)["xl/worksheets/sheet1.xml"]);
  expect(sheet).not.toContain("<f");
  expect(sheet).toContain("<v>45351</v>");
});

test("what a spreadsheet would round or cut is text, or is refused", async () => {
  const book = await write({ id: 1234567890123456, big: 2n ** 64n }, "xlsx");
  expect(await read(book)).toEqual([{ id: "1234567890123456", big: "18446744073709551616" }]);
  expect(await write([{ a: "x".repeat(40_000) }], "xlsx")).toMatch(/Cell A2 has 40,000 characters/);
});

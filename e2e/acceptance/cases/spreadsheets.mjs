// Reading and writing files, and the libraries and globals that scripts have for them.
import { chain, fileOf, gives, has, js, latin1, step } from "../kit.mjs";

const TEXT_OF_FILE = "import { files } from 'runnel'\nresult = await files.text(last_output)";

export default ({ open }) => [
  gives(
    "a CSV from a European Excel, with a title",
    step("r", "read-file", {}),
    fileOf("a.csv", latin1("sep=;\r\nContacts;\r\n;\r\nName;Zip\r\nCafé Nord;01234\r\n;\r\n")),
    [{ Name: "Café Nord", Zip: "01234" }],
  ),
  {
    name: "a written CSV keeps a formula as text, and a negative number as a number",
    flow: chain(step("w", "write-file", {}), js(TEXT_OF_FILE)),
    ctx: { input: [{ a: "=A1", b: -2.5 }] },
    expect: { output: has(`"'=A1",-2.5`) },
  },
  gives(
    "a form with a file is a fetch's body",
    js(
      `const body = new FormData()
      body.append("f", new Blob(["hat"]), "a.txt")
      result = (await (await fetch(input, { method: "POST", body })).json()).text`,
      { networkAccess: "on" },
    ),
    open.url,
    has('filename="a.txt"\r\nContent-Type: application/octet-stream\r\n\r\nhat\r\n'),
  ),
  gives(
    "variables win over File and Buffer, and not over URL",
    js("return [File, Buffer, typeof URL]", { style: "variables" }),
    { File: "a.txt", Buffer: 5, URL: "x" },
    ["a.txt", 5, "function"],
  ),
  gives("the output style has no Buffer", js("output = typeof Buffer", { style: "output" }), {}, "undefined"),
];

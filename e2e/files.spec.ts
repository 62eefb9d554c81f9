import { readFile } from "node:fs/promises";
import { expect, test } from "./support";
import { codeStep, monaco, openStep, outputPanel, outputSource, pasteCode, showTab } from "./support/code";
import { chain } from "./support/flows";
import { publish, settingsOf } from "./support/settings";

const CLEAN = `seen = {}
for row in last_output:
    email = row["Email"].strip().lower()
    seen.setdefault(email, {"Name": row["Name"].strip(), "Email": email, "Team": input["team"]})
result = list(seen.values())`;

const writes = (format: string, filename: string) => ({
  key: "write",
  kind: "write-file",
  config: { format, filename },
});

test("a workbook goes through a form on a phone, Python cleans it, and the result downloads", async ({
  page,
  api,
  browser,
  baseURL,
}) => {
  const rows = [
    { Name: " Café Nord ", Email: "Desk@Nord.example " },
    { Name: "Nord again", Email: "desk@nord.example" },
    { Name: "Old Mill", Email: "team@mill.example" },
  ];
  const { output } = await api.runs.start({ flow: chain("Make", [writes("xlsx", "a.xlsx")]), ctx: { input: rows } });
  const workbook = {
    name: "contacts.xlsx",
    mimeType: output.contentType,
    buffer: Buffer.from(await api.files.read(output.id)),
  };
  const steps = [
    { key: "read", kind: "read-file", config: { file: "{{input.list}}" } },
    codeStep("clean", CLEAN, { language: "python" }),
    writes("csv", "clean.csv"),
    { key: "answer", kind: "respond", config: { bodyType: "file" } },
  ];
  const { id } = await api.flows.create(chain("Contacts", steps));

  await page.goto(`/flows/${id}?step=start`);
  const settings = settingsOf(page);
  await settings.choose("Starts", "When a form is sent");
  await settings.type("Path", "contacts");
  await settings.type("Title", "Clean a list");
  for (const [at, name, label] of [
    [1, "team", "Team"],
    [2, "list", "Workbook"],
  ] as const) {
    await settings.button("Add a field").click();
    await settings.group(`Field ${at}`).type("Name", name);
    await settings.group(`Field ${at}`).type("Label", label);
    await settings.group(`Field ${at}`).root.getByRole("checkbox").click();
  }
  await settings.group("Field 2").choose("Type", "File");
  await expect(settings.field("Team")).toBeVisible();
  await expect(monaco(page, "Input ctx")).toContainText("Sample team");
  await publish(page);

  const phone = await browser.newContext({
    viewport: { width: 390, height: 800 },
    javaScriptEnabled: false,
    storageState: undefined,
  });
  const form = await phone.newPage();
  await form.goto(`${baseURL}/forms/contacts`);
  await form.getByLabel("Team").fill(" ");
  await form.getByLabel("Workbook").setInputFiles(workbook);
  await form.getByRole("button", { name: "Send" }).click();
  await expect(form.getByLabel("Team")).toHaveAccessibleDescription("Fill this in.");
  await expect(form.getByText("contacts.xlsx is attached")).toBeVisible();
  expect(await form.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await form.getByLabel("Team").fill("Sales");
  const [download] = await Promise.all([
    form.waitForEvent("download"),
    form.getByRole("button", { name: "Send" }).click(),
  ]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
    "clean.csv",
    "\uFEFFName,Email,Team\r\nCafé Nord,desk@nord.example,Sales\r\nOld Mill,team@mill.example,Sales\r\n",
  ]);
  await phone.close();

  await page.goto(`/runs/${(await api.runs.list({ flowId: id })).data[0].id}`);
  await expect(page.getByRole("table", { name: "clean.csv" })).toContainText("team@mill.example");
});

test("a script previews on an uploaded file, and what it writes is shown but never run", async ({ page, api }) => {
  const source = (ending: string) => `import { files } from "runnel";
const text = await files.text(input.file);
result = await files.write("a.${ending}", \`<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" onload="throw 1">\${text}</svg>\`);`;
  const id = await openStep(page, api, [codeStep("wrap", source("html"))], undefined, {
    type: "webhook",
    files: "stored",
  });
  await showTab(page, "Input ctx");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("Café") });
  await expect(monaco(page, "Input ctx")).toContainText("file_");
  await showTab(page, "Output");
  await expect(outputPanel(page).getByRole("group", { name: "a.html" })).toContainText(">Café</svg>");
  await expect(outputSource(page)).toContainText("Preview");

  await pasteCode(monaco(page), source("svg"));
  await expect(outputPanel(page).getByRole("img", { name: "a.svg" })).toHaveJSProperty("naturalWidth", 40);
  expect((await api.runs.list({ flowId: id })).data).toEqual([]);
});

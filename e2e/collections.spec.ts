import { expect, test } from "./support";
import { formIn } from "./support/settings";

test("a day and an empty field are found, and no edit of a record, a field or a rule undoes another", async ({
  page,
  api,
}) => {
  const { id } = await api.collections.create({ name: "contacts", fields: [{ name: "email", type: "string" }] });
  const odd = { " First name ": "Ada", "": "unnamed", a: 1, "a ": 2 };
  await api.records.create(id, {});
  await api.records.create(id, { email: "" });
  const record = await api.records.create(id, { email: "a@x.example", ...odd });
  const dialog = formIn(page.getByRole("dialog"));
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const shown = page.getByRole("status", { name: "Shown" });
  async function save() {
    await dialog.button("Save").click();
    await expect(dialog.root).toBeHidden();
  }
  async function filter(field: string, operator: string, value?: string) {
    await button("Filter").click();
    await dialog.choose("Field", field);
    await dialog.choose("Test", operator);
    if (value) await dialog.field("Value").fill(value);
    await dialog.button("Add filter").click();
  }
  await page.goto(`/collections/${id}`);

  await filter("email", "is empty");
  await expect(shown).toHaveText("1–2 of 2");
  await button("Remove the filter email is empty").click();
  await filter("createdAt", ">", "last week");
  await expect(page.getByText('"createdAt" takes a day or a time')).toBeVisible();
  await button("Clear the filters").click();
  await filter("email", "is not empty");
  await filter("createdAt", "is", record.createdAt.slice(0, 10));
  await expect(shown).toHaveText("1–1 of 1");

  await page.getByRole("button", { name: "Open row 1" }).click();
  await dialog.group("Other fields").type("Value 3", "5");
  await save();
  expect(await api.records.get(id, record.id)).toEqual({ ...record, a: 5, updatedAt: expect.any(String) });

  const field = (name: string, type = "string") => ({ name, type });
  await button("Fields").click();
  await api.collections.update(id, { fields: [field("email"), field("theirs")] });
  await dialog.type("Name 2", "a");
  await dialog.button("Save").click();
  await expect(dialog.root.getByRole("alert")).toContainText('"a" cannot have the type string');
  await dialog.choose("Type 2", "Number");
  await save();
  expect((await api.collections.get(id)).fields).toEqual([field("email"), field("theirs"), field("a", "number")]);

  await button("Fields").click();
  await dialog.choose("Type 2", "JSON");
  await api.collections.update(id, { fields: [field("theirs", "boolean")] });
  await dialog.button("Save").click();
  await expect(dialog.root.getByRole("alert")).toContainText('Someone else has changed "theirs"');
  await dialog.choose("Type 2", "Text");
  await save();
  expect((await api.collections.get(id)).fields).toEqual([field("theirs", "boolean")]);

  await button("Rules").click();
  await dialog.choose("viewer may read", "Own");
  await api.collections.update(id, { rules: { editor: { delete: "none" } } });
  await save();
  expect((await api.collections.get(id)).rules).toEqual({ editor: { delete: "none" }, viewer: { read: "own" } });
});

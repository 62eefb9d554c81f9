import { expect, test } from "vitest";
import { manual, script } from "../testing/flows";
import { ownUpstream, sharedServer } from "../testing/use-server";

const server = sharedServer();
let count = 0;

/** In the script, `meddle()` has someone else set `n` to 1, once. */
async function scene(source) {
  const { api } = server;
  const { name } = await api.collections.create({ name: `tally_${++count}`, unique: ["sku"] });
  const { id } = await api.records.create(name, { sku: "pen", n: 0 });
  const other = await ownUpstream(async () => {
    if (other.requests.length === 1) await api.records.update(name, id, { n: 1 });
    return { json: null };
  });
  const opening = `const [name, id, meddle] = ["${name}", "${id}", () => fetch("${other.url}")];\n`;
  const run = await api.runs.start({ flow: manual(script(opening + source, { networkAccess: "on" })) });
  return { ...run, n: (await api.records.get(name, id)).n };
}

const GET = "const { n } = await collections.get(name, id);";
const LIST = `const [{ n }] = await collections.list(name, { sku: "pen" });`;
const UPDATE = "await collections.update(name, id, { n: n + 1 });";

test.each([
  ["get", `${GET} await meddle(); ${UPDATE}`],
  ["list", `${LIST} await meddle(); ${UPDATE}`],
  ["upsert", `${LIST} await meddle(); await collections.upsert(name, [{ sku: "pen", n: 5 }])`],
  ["a write of another field", `${GET} await meddle(); await collections.update(name, id, { a: 1 }); ${UPDATE}`],
])("a change that the script has not seen is not overwritten: %s", async (_name, source) => {
  const { error, n } = await scene(source);
  expect([error?.message, n]).toEqual([expect.stringMatching(/Conflict.*"n".*if.*store\.increment/), 1]);
});

test.each([
  ["its own writes", `${GET} await Promise.all([3, 3].map((n) => collections.update(name, id, { n }))); ${UPDATE}`, 1],
  ["a record that it has not read", "await meddle(); await collections.update(name, id, { n: 7 })", 7],
  ["a record that it has read again", `await collections.get(name, id); await meddle(); ${GET} ${UPDATE}`, 2],
  ["an empty condition", `${GET} await meddle(); await collections.update(name, id, { n: 9 }, { if: {} })`, 9],
])("no conflict comes of %s", async (_name, source, n) => {
  expect(await scene(source)).toMatchObject({ error: null, n });
});

test("of updates with one condition, one is made and the others give null", async () => {
  const { output } =
    await scene(`const take = (id) => collections.update(name, id, { n: 1 }, { if: { n: { $lt: 1 } } });
    const taken = await Promise.all([id, id, id, "absent"].map(take));
    const refusal = await collections.update(name, id, { n: 5 }, { where: {} }).catch(({ message }) => message);
    return [taken.filter((record) => record !== null).length, refusal];`);
  expect(output).toEqual([1, expect.stringContaining("options")]);
});

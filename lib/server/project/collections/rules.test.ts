import { beforeAll, expect, test } from "vitest";
import { RULE_ACTIONS, RULE_SCOPES } from "@/lib/sdk/collections";
import { manual, script, webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";

const server = sharedServer();

/** The same lines run here against the API, and in a script against `collections`. */
const PROBE = `
  const answer = (call) => call.then((value) => (Array.isArray(value) ? value.map(({ n }) => n).join() : "done"), (error) => error.message)
  const onBoth = async (call) => [await answer(call(own, "own")), await answer(call(other, "other"))]
  return {
    list: await answer(collections.list(name)),
    read: await onBoth((id) => collections.get(name, id)),
    create: [await answer(collections.create(name, { n: "new" })), await answer(collections.upsert(name, [{ n: "newer" }]))],
    update: await onBoth((id) => collections.update(name, id, { seen: true })),
    upsert: await onBoth((id, n) => collections.upsert(name, [{ n, seen: true }])),
    delete: await onBoth((id) => collections.delete(name, id)),
  }`;
const probe = new (async () => {}).constructor("collections", "{ name, own, other }", PROBE);
const probing = script(`const { name, own, other } = $data\n${PROBE}`);

const overRest = ({ records }) => ({ ...records, list: async (name) => (await records.list(name)).data });

/** Gives the answers with the names and ids that differ between two collections taken out. */
async function play(name, rules, role, person, ask) {
  await server.api.collections.create({ name, unique: ["n"], rules: { [role]: { create: "all" } } });
  const own = (await (person ?? server).api.records.create(name, { n: "own" })).id;
  const other = (await server.api.records.create(name, { n: "other" })).id;
  await server.api.collections.update(name, { rules: { [role]: rules } });
  const text = JSON.stringify(await ask({ name, own, other }));
  return JSON.parse(text.replaceAll(name, "NAME").replaceAll(own, "OWN").replaceAll(other, "OTHER"));
}

const roles = {};
beforeAll(async () => {
  for (const role of ["editor", "viewer", "public"]) {
    const person = role === "public" ? undefined : await server.join(role);
    const { call } = await server.publish({
      ...webhook({}, probing),
      runAs: person ? { userId: person.id } : "public",
    });
    roles[role] = { person, inScript: async (given) => (await call(JSON.stringify(given))).json() };
  }
});

const kindOf = (answer) => (/may not/.test(answer) ? 403 : /has no record/.test(answer) ? 404 : answer);
const kindsOf = (answers) =>
  Object.fromEntries(
    Object.entries(answers).map(([key, one]) => [key, Array.isArray(one) ? one.map(kindOf) : kindOf(one)]),
  );

const ALL = { read: "all", create: "all", update: "all", delete: "all" };
const DONE = ["done", "done"];
const FREE = { list: "own,other", read: DONE, create: DONE, update: DONE, upsert: DONE, delete: DONE };

/** How each rule differs from being free to do all. */
const EFFECTS = {
  "read own": { list: "own", read: ["done", 404], update: ["done", 404], upsert: ["done", 403], delete: ["done", 404] },
  "read none": { list: 403, read: [404, 404], update: [404, 404], upsert: [403, 403], delete: [404, 404] },
  "create none": { create: [403, 403] },
  "update own": { update: ["done", 403], upsert: ["done", 403] },
  "update none": { update: [403, 403], upsert: [403, 403] },
  "delete own": { delete: ["done", 403] },
  "delete none": { delete: [403, 403] },
};
const DEFAULTS = {
  editor: FREE,
  viewer: { ...FREE, ...EFFECTS["create none"], ...EFFECTS["update none"], ...EFFECTS["delete none"] },
  public: { ...FREE, ...EFFECTS["read none"], ...EFFECTS["create none"] },
};

function casesOf(role) {
  const cases = RULE_ACTIONS.flatMap((action) =>
    RULE_SCOPES.map((scope) => {
      // The public is nobody in particular, so no stored record is its own.
      const acts = role === "public" && scope === "own" && action !== "create" ? "none" : scope;
      return [
        `${role} ${action} ${scope}`,
        role,
        { ...ALL, [action]: scope },
        { ...FREE, ...EFFECTS[`${action} ${acts}`] },
      ];
    }),
  );
  const distinct = cases.filter(([name]) => !name.endsWith(" all") || name.endsWith("read all"));
  return [...distinct, [`${role} by default`, role, {}, DEFAULTS[role]]];
}

test.each(Object.keys(DEFAULTS).flatMap(casesOf))(
  "the API and a script agree: %s",
  async (name, role, rules, wanted) => {
    const { person, inScript } = roles[role];
    const scripted = await play(`${name} script`, rules, role, person, inScript);
    expect(kindsOf(scripted)).toEqual(wanted);
    // Nobody can call the API as the public.
    if (person)
      expect(await play(`${name} rest`, rules, role, person, (given) => probe(overRest(person.api), given))).toEqual(
        scripted,
      );
  },
);

test("a refusal is a 403 and a hidden record a 404, and only owners set rules or escape them", async () => {
  const { api } = roles.editor.person;
  const rules = { editor: { read: "own", delete: "none" } };
  await expect(api.collections.create({ name: "guarded", rules })).rejects.toMatchObject({ status: 403 });
  await server.api.collections.create({ name: "guarded", rules });
  const [mine, theirs] = [await api.records.create("guarded", {}), await server.api.records.create("guarded", {})];
  await expect(api.records.delete("guarded", mine.id)).rejects.toMatchObject({ status: 403 });
  await expect(api.records.get("guarded", theirs.id)).rejects.toMatchObject({ status: 404 });
  await expect(api.collections.update("guarded", { rules: {} })).rejects.toMatchObject({ status: 403 });
  await expect(api.collections.delete("guarded")).rejects.toMatchObject({ status: 403 });
  expect([await api.records.count("guarded"), await server.api.records.count("guarded")]).toEqual([1, 2]);
  expect(await api.records.count("guarded", { createdBy: null })).toBe(0);
});

test("nothing crosses between projects, and each has its own script quota", async () => {
  const { api, projectId } = await server.otherProject();
  await server.api.collections.create({ name: "ours" });
  await server.api.secrets.create({ name: "OURS", value: "our-value" });
  const saved = await server.api.automate.scripts.create({ name: "Ours", code: "return 1" });
  const errorOf = async (step) => (await api.runs.start({ flow: manual(step) })).error.message;
  expect(await errorOf(script('await collections.list("ours")'))).toContain('no collection "ours"');
  expect(await errorOf(script("", { scriptId: saved.id }))).toContain("no saved script");
  expect(await errorOf({ key: "call", kind: "http", config: { url: "{{secrets.OURS}}" } })).toContain(
    'no secret "OURS"',
  );

  await api.projects.change(projectId, { scriptQuotaMs: 150 });
  const { id } = await api.automate.scripts.create({ name: "Slow", code: "await sleep(5000)" });
  expect((await api.automate.testScript(id)).data.error.message).toContain("150 ms");
});

test("an editor changes a collection's fields only with the right to read and update all its records", async () => {
  const { api } = await server.join("editor");
  await server.api.collections.create({ name: "shaped" });
  const change = () => api.collections.update("shaped", { fields: [{ name: "n", type: "number" }], unique: ["n"] });
  for (const editor of [{ read: "none" }, { read: "own" }, { update: "own" }]) {
    await server.api.collections.update("shaped", { rules: { editor } });
    await expect(change()).rejects.toMatchObject({ status: 403 });
  }
  await server.api.collections.update("shaped", { rules: { editor: { delete: "none" } } });
  expect(await change()).toMatchObject({ unique: ["n"] });
});

import { afterAll, expect, test } from "vitest";
import { ApiError } from "@/lib/sdk";
import { startTestServer } from "@/lib/server/testing/test-server";
import { createScriptDraft } from "./script-draft";

const server = await startTestServer();
afterAll(() => server.close());
const { scripts } = server.api.automate;
const create = () => scripts.create({ name: "Total", code: "return 0" });
const reopen = async ({ id }) => createScriptDraft(await scripts.get(id), scripts);

test("an edit made while a save is under way is saved too", async () => {
  const script = await create();
  const draft = createScriptDraft(script, {
    ...scripts,
    update(id, body) {
      if (body.code === "return 1") draft.edit({ code: "return 2" });
      return scripts.update(id, body);
    },
  });
  draft.edit({ code: "return 1" });
  await draft.save();
  expect(draft.store.getState().isSaved).toBe(false);
  await draft.save();
  expect((await scripts.get(script.id)).code).toBe("return 2");
  expect((await reopen(script)).store.getState().isSaved).toBe(true);
});

test("edits that the server refuses come back with the page, and are saved once they are mended", async () => {
  const script = await create();
  const draft = createScriptDraft(script, scripts);
  draft.edit({ name: "", code: "return 1" });
  await draft.save();
  expect(draft.store.getState().failure).toContain("A name is required");

  const again = await reopen(script);
  again.edit({ name: "Sum" });
  await again.save();
  expect(await scripts.get(script.id)).toMatchObject({ name: "Sum", code: "return 1" });
});

test("a save whose answer was lost is not taken for someone else's", async () => {
  const script = await create();
  const lost = new ApiError(0, "UNREACHABLE", "No answer");
  const update = (id, body) => scripts.update(id, body).then(() => Promise.reject(lost));
  const draft = createScriptDraft(script, { ...scripts, update });
  draft.edit({ code: "return 1" });
  await draft.save();
  expect(draft.store.getState()).toMatchObject({ isSaved: false, failure: "No answer" });
  await draft.save();
  expect(draft.store.getState()).toMatchObject({ isSaved: true, failure: undefined });
});

test("a script that was saved elsewhere is not overwritten until the person says so", async () => {
  const script = await create();
  const draft = createScriptDraft(script, scripts);
  await scripts.update(script.id, { code: "return 'theirs'" });
  draft.edit({ code: "return 'mine'" });
  await draft.save();
  const { theirs } = draft.store.getState();
  expect([theirs.code, (await scripts.get(script.id)).code]).toEqual(["return 'theirs'", "return 'theirs'"]);
  await draft.overwrite(theirs);
  expect((await scripts.get(script.id)).code).toBe("return 'mine'");
});

import { afterAll, expect, test } from "vitest";
import { memoryStorage } from "@/lib/editor/testing/sessions";
import { ApiError } from "@/lib/sdk";
import { startTestServer } from "@/lib/server/testing/test-server";
import { createScriptDraft } from "./script-draft";

const server = await startTestServer();
afterAll(() => server.close());
const { scripts } = server.api.automate;
const create = () => scripts.create({ name: "Total", code: "return 0" });

test("edits that the server refuses come back with the page, and are saved once they are mended", async () => {
  const [script, storage] = [await create(), memoryStorage()];
  const draft = createScriptDraft(script, scripts, storage);
  draft.edit({ name: "", code: "return 1" });
  await expect(draft.save()).rejects.toThrow("A name is required");

  const again = createScriptDraft(script, scripts, storage);
  const stop = again.startSaving();
  again.edit({ name: "Sum" });
  await again.save();
  stop();
  expect(await scripts.get(script.id)).toMatchObject({ name: "Sum", code: "return 1" });
  expect(storage.length).toBe(0);
});

test("a save whose answer was lost is not taken for someone else's", async () => {
  const lost = new ApiError(0, "UNREACHABLE", "No answer");
  const update = (id, body) => scripts.update(id, body).then(() => Promise.reject(lost));
  const draft = createScriptDraft(await create(), { ...scripts, update }, memoryStorage());
  draft.edit({ name: "Half a ", code: "return 1" });
  await expect(draft.save()).rejects.toThrow("No answer");
  await draft.save();
  expect(draft.store.getState().save.status).toBe("saved");
});

test("a script that was saved elsewhere is not overwritten until the person says so", async () => {
  const script = await create();
  const draft = createScriptDraft(script, scripts, memoryStorage());
  await scripts.update(script.id, { code: "return 'theirs'" });
  draft.edit({ code: "return 'mine'" });
  await expect(draft.save()).rejects.toThrow("This script was changed somewhere else");
  const { theirs } = draft.store.getState().save;
  expect([theirs.value.code, (await scripts.get(script.id)).code]).toEqual(["return 'theirs'", "return 'theirs'"]);
  await draft.overwrite(theirs);
  expect((await scripts.get(script.id)).code).toBe("return 'mine'");
});

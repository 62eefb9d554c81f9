import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { apiOfApp, APPS } from "@/lib/apps";
import { declareEnvironment } from "./declarations";
import { namedOperations } from "./operation-types";
import { completePython } from "./python";
import { atCursor } from "./testing/order";
import { createScriptService } from "./typescript/service";

const read = (path) => JSON.parse(readFileSync(`public/${path}`, "utf8"));
const service = createScriptService(read("monaco/standard-types.json"), async () => ({}));
const { operations } = await apiOfApp(APPS.find(({ id }) => id === "github"));

function environmentOf(code) {
  const named = namedOperations(code, operations).map((id) => operations.find((one) => one.id === id));
  return { names: [], connections: ["hub"], apis: { hub: { operations, named } } };
}
const scriptOf = (code) => ({
  code,
  language: "typescript",
  network: false,
  declarations: declareEnvironment(environmentOf(code), code),
});
const OPENING = 'import { connection } from "runnel"\nconst hub = connection("hub")\n';

test.each([
  ['hub.call("|")', "createIssue"],
  ['hub.call("createIssue", { params: { | } })', "owner"],
  ['hub.call("updateIssue", { body: { state: "|" } })', "closed"],
  ['(await hub.call("createIssue")).user.|', "login"],
  ['(await hub.call("listIssues", { fullResponse: true })).body[0].|', "title"],
])("TypeScript completes %s", async (text, label) => {
  const [code, offset] = atCursor(`${OPENING};${text}`);
  expect((await service.complete(scriptOf(code), offset)).map((row) => row.label)).toContain(label);
});

test("TypeScript warns of a call that does not fit, and of no other", async () => {
  const problems = async (text) => (await service.problems(scriptOf(OPENING + text))).map(({ message }) => message);
  expect(await problems('await hub.call("listIssues", { params: { owner: "a", repo: "b" } })')).toEqual([]);
  expect(
    await problems('const id: string = String(1); await hub.call(id); await connection(id).call("a", { body: 1 })'),
  ).toEqual([]);
  expect(await problems('await hub.call("listIssues", { params: { owner: "a" } })')).toEqual([
    expect.stringMatching(/repo.* is missing/),
  ]);
  expect(await problems('await hub.call("listIsues")')).toEqual([expect.stringContaining("listIsues")]);
});

test.each([
  ['hub.call("|")', "createIssue"],
  ['hub.call("createIssue", params={"|"})', "owner"],
  ['hub.call("createIssue", params={"owner": "a", "|"})', "repo"],
  ['hub.call("updateIssue", body={"state": "|"})', "closed"],
  ['hub.call("createIssue")["user"]["|"]', "login"],
  ['for issue in connection("hub").call("listIssues"):\n    issue.|', "title"],
])("Python completes %s", (text, label) => {
  const [code, offset] = atCursor(`from runnel import connection\nhub = connection("hub")\n${text}`);
  const rows = completePython(code, offset, environmentOf(code), read("sandbox/python/stdlib.json"));
  expect(rows.map((row) => row.label)).toContain(label);
});

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { spawnRunnel } from "@/lib/server/testing/cli-process";
import { manual, step } from "@/lib/server/testing/flows";
import { TEST_TOKEN } from "@/lib/server/testing/people";
import { ownFolder, ownServer, sharedServer } from "@/lib/server/testing/use-server";
import { pull } from "./pull";
import { push } from "./push";
import { validate } from "./validate";

const server = sharedServer();

beforeEach(() => {
  vi.stubEnv("RUNNEL_URL", `${server.url}/flows/copied-from-the-editor`);
  vi.stubEnv("RUNNEL_TOKEN", `${TEST_TOKEN}\r`);
  return () => void vi.unstubAllEnvs();
});

/** Runs a command in this process, which is much quicker than starting one. */
async function outcome(command, ...args) {
  const lines = [];
  const spies = ["log", "error"].map((name) => vi.spyOn(console, name).mockImplementation((line) => lines.push(line)));
  try {
    await command(...args);
    return `${process.exitCode ?? 0} ${lines.join("\n")}`;
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

const flowWith = (code, name = "Sum") => ({ ...manual(step("s", "code", { code })), name });

async function pulled(code) {
  const dir = ownFolder();
  const { id } = await server.api.flows.create(flowWith(code));
  await outcome(pull, [id], { dir });
  const script = join(dir, "sum/s.js");
  const draft = () => server.api.flows.get(id);
  return {
    dir,
    draft,
    pull: (flags) => outcome(pull, [id], { dir, ...flags }),
    push: (flags) => outcome(push, [dir], { ...flags }),
    editHere: (text) => writeFileSync(script, text),
    editThere: async (text) =>
      server.api.flows.save(id, { flow: flowWith(text, "Renamed"), revision: (await draft()).revision }),
    both: async () => [readFileSync(script, "utf8"), (await draft()).flow.steps[1].config.code],
  };
}

test("a change on one side reaches the other, and is never undone by it", async () => {
  const flow = await pulled("first");
  flow.editHere("here");
  expect(await flow.pull()).toMatch(/^0 .*has changes to push/);
  expect(await flow.push()).toMatch(/^0 .*was saved, as revision 2/);
  expect(await flow.both()).toEqual(["here", "here"]);
  await flow.editThere("there");
  expect(await flow.push()).toMatch(/^1 .*newer version \(revision 3\).*so pull it/);
  expect(await flow.pull()).toMatch(/^0 .*sum\.json is now revision 3 of "Renamed"/);
  expect(await flow.both()).toEqual(["there", "there"]);
});

test("when both sides have changed, both are kept until one is forced", async () => {
  const flow = await pulled("first");
  flow.editHere("here");
  await flow.editThere("there");
  expect(await flow.push()).toMatch(/^1 .*Not pushed/);
  expect(await flow.pull()).toMatch(/^1 .*not pulled/);
  expect(await flow.both()).toEqual(["here", "there"]);
  await flow.push({ force: true });
  expect(await flow.both()).toEqual(["here", "here"]);

  writeFileSync(join(flow.dir, "sum.json"), "{ half written");
  await flow.editThere("again");
  expect(await flow.pull()).toMatch(/^1 .*not pulled/);
  await flow.pull({ force: true });
  expect(await flow.both()).toEqual(["again", "again"]);
});

test("files that were only saved again are no change, and are published once", async () => {
  const flow = await pulled("// A\r\nresult = 1");
  flow.editHere("\uFEFF// A\nresult = 1\n");
  for (const file of ["sum.json", "sum.lock"].map((name) => join(flow.dir, name)))
    writeFileSync(file, `\uFEFF${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
  expect(await flow.push({ publish: true })).toMatch(/^0 .*is up to date.*is published, as version 1/s);
  expect(await flow.push({ publish: true })).toContain("already published");
  expect(await flow.draft()).toMatchObject({ revision: 1, published: { version: 1 } });
});

test("one folder serves two servers", async () => {
  const [flow, other] = [await pulled("first"), await ownServer()];
  expect(await flow.push({ server: other.url })).toContain("was created");
  flow.editHere("second");
  expect(await flow.push({ server: other.url })).toContain("was saved");
  expect(await flow.push()).toContain("was saved");
  expect((await other.api.flows.list()).data).toMatchObject([{ revision: 2 }]);
});

test("a broken file or a copied lock stops a push before it changes anything", async () => {
  const flow = await pulled("first");
  flow.editHere("second");
  writeFileSync(join(flow.dir, "twin.json"), "{");
  await expect(flow.push()).rejects.toThrow("twin.json is not valid JSON");
  for (const end of ["json", "lock"]) copyFileSync(join(flow.dir, `sum.${end}`), join(flow.dir, `twin.${end}`));
  await expect(flow.push()).rejects.toThrow("stand for the same flow");
  expect(await flow.both()).toEqual(["second", "first"]);
});

test("pull says when a name fits no flow, or several", async () => {
  const dir = ownFolder();
  const twins = [
    await server.api.flows.create(flowWith("1", "Twin")),
    await server.api.flows.create(flowWith("2", "twin")),
  ];
  await expect(pull(["Absent"], { dir })).rejects.toThrow('no flow with the name or id "Absent"');
  await expect(pull([" TWIN"], { dir })).rejects.toThrow(twins[0].id);
  expect(await outcome(pull, [], { dir })).toMatch(/twin\.json.*twin-2\.json/s);
});

test("validate reports on every file, and its exit code tells errors from unreadable files", async () => {
  const dir = ownFolder();
  const write = (name, flow) => writeFileSync(join(dir, name), JSON.stringify(flow));
  write("a.json", { ...manual(step("s", "code", { cdoe: "" })), onFailure: "absent" });
  expect(await outcome(validate, [dir], {})).toMatch(/^0 .*Warning: Step "s", field "cdoe".*a\.json is valid/s);
  expect(await outcome(validate, [dir], { server: server.url })).toMatch(/^1 .*no flow "absent"/);
  write("b.json", manual(step("call", "http"), step("s", "code", { code: "(" })));
  expect(await outcome(validate, [dir], {})).toMatch(/^1 .*b\.json: Step "call", field "url".*SyntaxError/s);
  write("0.json", []);
  const printed = await outcome(validate, [dir], { json: true });
  expect([printed[0], JSON.parse(printed.slice(2)).map(({ errors }) => errors.length)]).toEqual(["2", [1, 0, 2]]);
});

test.each([
  [{ RUNNEL_TOKEN: "" }, 2, /^Set RUNNEL_TOKEN/],
  [{ RUNNEL_TOKEN: "wrong" }, 1, /^The server at \S+ does not accept RUNNEL_TOKEN\.\n$/],
  [{ RUNNEL_URL: "flows.example.test:3000" }, 2, /is not a server's address/],
])("with %j the command ends in one line", async (environment, code, message) => {
  const { ended } = spawnRunnel(["pull"], { RUNNEL_URL: server.url, ...environment }, ownFolder());
  expect(await ended).toEqual({ code, stdout: "", stderr: expect.stringMatching(message) });
});

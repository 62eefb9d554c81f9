import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { spawnRunnel } from "@/lib/server/testing/cli-process";
import { get, keep, line, manual, step } from "@/lib/server/testing/flows";
import { ownFolder, ownGate, PATIENTLY } from "@/lib/server/testing/use-server";

function start(args, files, stdin = "") {
  const folder = ownFolder();
  for (const [name, content] of Object.entries(files))
    writeFileSync(
      join(folder, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  const started = spawnRunnel(["run", "flow.json", ...args], { RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" }, folder);
  started.child.stdin.end(stdin);
  return { ...started, folder };
}

const script = (code) => manual(step("s", "code", { code }));

test("the output goes to standard output and logs to standard error, and nothing is left on disk", async () => {
  const { ended, folder } = start(
    ["--input", "-"],
    { "flow.json": script("log('hi'); result = [input + 1n]") },
    "12345678901234567890",
  );
  expect(await ended).toEqual({ code: 0, stdout: "[\n  12345678901234567891\n]\n", stderr: "[s] hi\n" });
  expect(readdirSync(folder)).toEqual(["flow.json"]);
});

test("a failed run exits with 1 and names the step and line", async () => {
  const { ended } = start([], { "flow.json": script("\nthrow new Error('boom')") });
  expect(await ended).toEqual({ code: 1, stdout: "", stderr: 'Step "s" failed at line 2: Error: boom\n' });
});

test("one step is tested on the saved Input ctx, in files as Windows writes them", async () => {
  const flow = line({ sample: { state: { a: 1 } } }, keep({ a: 2 }, "first"), keep({ b: "{{state.a}} {{input}}" }));
  const files = { "flow.json": `\uFEFF${JSON.stringify(flow)}\r\n`, "in.json": Buffer.from('\uFEFF"é"', "utf16le") };
  const { stdout } = await start(
    ["--step", "keep", "--mode", "node", "--sample", "--input", "in.json", "--json"],
    files,
  ).ended;
  expect(JSON.parse(stdout)).toMatchObject({ status: "succeeded", mode: "node", state: { b: "1 é" } });
});

test.each([
  [[], {}, "flow.json cannot be read: no such file"],
  [[], { "flow.json": '{\n"runnel": 1,,' }, "line 2, column 13"],
  [[], { "flow.json": manual(step("odd", "code", { language: "cobol" })) }, 'Step "odd", field "language"'],
  [["--mode", "node"], { "flow.json": manual() }, "needs --step"],
  [["--ctx", "in.json"], { "flow.json": manual(), "in.json": { lines: [] } }, "use --input"],
  [["--inptu"], {}, "Did you mean --input?"],
])("bad usage %j with %j exits with 2", async (args, files, cause) => {
  expect(await start(args, files).ended).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("Ctrl+C cancels the run", async () => {
  const gate = await ownGate();
  const { child, ended } = start([], { "flow.json": manual(get(gate.url)) });
  await expect.poll(() => gate.requests, PATIENTLY).toHaveLength(1);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 130, stderr: "The run was cancelled.\n" });
});

test("what only a server holds is named as missing", async () => {
  const source = "for (const call of [mail, () => collections.list('pens')]) await call().catch((e) => log(e.message))";
  const steps = [
    step("s", "code", { code: source, tools: ["mail"], collections: ["pens"] }),
    step("call", "http", { connection: "shop" }, { onError: { action: "continue" } }),
    step("saved", "code", { scriptId: "abc" }, { onError: { action: "continue" } }),
    step("secret", "http", { url: "{{secrets.URL}}" }),
  ];
  const { code, stderr } = await start([], { "flow.json": manual(...steps) }).ended;
  const named = [...stderr.matchAll(/There is no (.*) here: only a server holds/g)].map(([, what]) => what);
  expect([code, named]).toEqual([
    1,
    ['tool "mail"', 'collection "pens"', 'connection "shop"', 'saved script "abc"', 'secret "URL"'],
  ]);
});

test("a wait is sat out, and a step that needs an answer is refused by name before anything runs", async () => {
  const waited = await start([], { "flow.json": manual(step("rest", "wait", { delayMs: 50 })) }).ended;
  expect(waited).toMatchObject({ code: 0, stdout: "{}\n" });
  const { code, stderr } = await start([], { "flow.json": manual(step("boss", "approval")) }).ended;
  expect([code > 0, stderr]).toEqual([true, expect.stringContaining('The approval step "boss" waits for an approval')]);
});

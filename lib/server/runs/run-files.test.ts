import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { js, py } from "@/e2e/acceptance/kit.mjs";
import { fileValue } from "@/lib/flow/file";
import { canJail } from "../runtimes/container/testing/containers";
import { onEachDatabase } from "../testing/each-database";
import { manual, step, webhook } from "../testing/flows";
import { ownServer } from "../testing/use-server";

const inJs = (code, config) => js(`import { files } from "runnel"\n${code}`, config);
const inPython = (code, config) => py(`from runnel import files\n${code}`, config);
const named = (key, one) => ({ ...one, key });
const readsInput = inJs("result = await files.text(input)");
const idOf = (bytes) => `file_${createHash("sha256").update(bytes).digest("hex").slice(0, 40)}`;
const containers = (await canJail("files in containers")) ? ["container"] : [];

const IN_JS = `const fault = (promise) => promise.catch((error) => error.message)
const large = new Uint8Array(4 * 2 ** 20 + 3)
large.set([1, 2, 3], 4 * 2 ** 20)
const back = await files.read(await files.write("large.bin", large))
const note = await files.write("note.csv", "é,€")
result = [
  note, await files.text(note), [back.length, ...back.slice(-4)], [...await files.read(input.inline)],
  await files.text(input.latin, "windows-1252"), await fault(files.text(input.latin)),
  (await files.read(await files.write("empty", ""))).length, await fault(files.read(input)),
]`;
const IN_PYTHON = `import io
def fault(call):
    try: call()
    except Exception as error: return str(error)
back = files.read(files.write("large.bin", bytes(4 * 2**20) + b"\\1\\2\\3"))
text = io.StringIO()
text.write("é,€")
note = files.write("note.csv", text)
result = [
  note, files.text(note), [len(back), *back[-4:]], list(files.read(input["inline"])),
  files.text(input["latin"], "windows-1252"), fault(lambda: files.text(input["latin"])),
  len(files.read(files.write("empty", b""))), fault(lambda: files.read(input)),
]`;

onEachDatabase((server) => {
  const run = (flow, input, more) => server.api.runs.start({ flow, ctx: { input }, ...more });
  const upload = (text) => server.api.files.upload(new Blob([text], { type: "text/plain" }), "a.txt");
  const isStored = ({ id }) => server.api.files.read(id).then(Boolean, ({ status }) => status !== 404);

  test.for([
    ...["quickjs", "v8", ...containers].map((runtime) => ["JavaScript", runtime, inJs(IN_JS, { runtime })]),
    ...["pyodide", ...containers].map((runtime) => ["Python", runtime, inPython(IN_PYTHON, { runtime })]),
  ])("%s on %s reads and writes files", async ([, runtime, script], { skip }) => {
    // The runtimes know nothing of the database.
    skip(server.services.settings.databaseUrl !== undefined && runtime !== "quickjs");
    const latin = await server.api.files.upload(new Blob([Uint8Array.of(0x80)]), "old.txt");
    const { output, error } = await run(manual(script), { latin, inline: fileValue("b", "", Uint8Array.of(0, 255)) });
    expect(error).toBe(null);
    expect(output).toEqual([
      { filename: "note.csv", contentType: "text/csv", size: 6, id: idOf("é,€") },
      "é,€",
      [4 * 2 ** 20 + 3, 0, 1, 2, 3],
      [0, 255],
      "€",
      expect.stringContaining('"old.txt" is not UTF-8 text'),
      0,
      expect.stringContaining('has one in its field "latin"'),
    ]);
  });

  test("an id in a caller's JSON opens nothing, nor when that run is repeated or passes it on", async () => {
    const file = await upload("private");
    const child = await server.publish(manual(readsInput));
    for (const reader of [readsInput, step("call", "flow", { flowId: child.id })]) {
      const { call } = await server.publish(webhook({}, reader));
      const id = (await call(JSON.stringify(file))).headers.get("x-runnel-run-id");
      const runs = [await server.api.runs.get(id), await server.api.runs.again(id), await server.api.runs.retry(id)];
      for (const { error } of runs) expect(error.message).toContain("was not given to this run");
    }
  });

  test("nor does the id of another project's file", async () => {
    const [file, { api }] = [await upload("ours"), await server.otherProject()];
    const { error } = await api.runs.start({ flow: manual(readsInput), ctx: { input: file } });
    expect(error.message).toContain("is not stored in this project");
  });

  test("a file goes to a sub-flow and back, over a suspension, and lasts until the last run that has it", async () => {
    const upper = inJs(`result = await files.write("up.txt", (await files.text(input)).toUpperCase())`);
    const child = await server.publish(manual(upper));
    const flow = manual(
      named("make", inJs(`result = await files.write("low.txt", "to and fro")`)),
      step("call", "flow", { flowId: child.id, input: "{{last_output}}" }),
      step("ask", "approval", { title: "Go on?" }),
      named("read", inJs("result = await files.text(steps.call)")),
    );
    flow.edges.at(-1).port = "approved";
    const { id: flowId } = await server.api.flows.create(flow);
    const { id } = await server.api.runs.start({ flowId, wait: false });
    await expect.poll(async () => (await server.api.runs.get(id)).status, { timeout: 60_000 }).toBe("waiting");
    await server.api.flows.delete(child.id, { force: true });
    await server.api.waits.answer(id, { step: "ask", answer: { approved: true } });
    await expect.poll(async () => (await server.api.runs.get(id)).output, { timeout: 60_000 }).toBe("TO AND FRO");

    await server.api.flows.delete(flowId);
    for (const text of ["to and fro", "TO AND FRO"]) expect(await isStored({ id: idOf(text) })).toBe(false);
  });

  test("a retry reads what the failed run wrote, and a replay writes the same file", async () => {
    const make = named("make", inJs(`result = await files.write("a.txt", await files.text(input) + "!")`));
    const read = (code) => named("read", inJs(code));
    const { id: flowId } = await server.publish(manual(make, read("throw new Error('no')")));
    const failed = await server.api.runs.start({ flowId, ctx: { input: await upload("again") } });
    const flow = manual(make, read("result = [last_output, await files.text(last_output)]"));
    await server.api.flows.save(flowId, { flow, revision: 1 });
    await server.api.flows.publish(flowId);
    expect((await server.api.runs.retry(failed.id, { version: "live" })).output[1]).toBe("again!");

    const again = await server.api.runs.again(failed.id, { with: "live" });
    const made = await server.api.replay.toTest(again.id);
    expect(made.expected).toEqual(again.output);
    // The test carries its file to a project that never had it.
    const { api } = await server.otherProject();
    const copy = await api.flows.create({ ...flow, tests: [made] });
    expect(await api.replay.tests(copy.id)).toMatchObject([{ verdict: "same" }]);
  });

  test("a pin keeps its file after the run that made it has gone", async () => {
    const maker = await server.api.flows.create(manual(inJs(`result = await files.write("a.txt", "pinned")`)));
    const { output } = await server.api.runs.start({ flowId: maker.id });
    const pinned = step("get", "http", { url: "https://files.example" }, { pinned: { output } });
    const { id: flowId } = await server.api.flows.create(
      manual(pinned, inJs("result = await files.text(last_output)")),
    );
    await server.api.flows.delete(maker.id);
    expect((await server.api.runs.start({ flowId })).output).toBe("pinned");
    await server.api.flows.delete(flowId);
    expect(await isStored(output)).toBe(false);
  });
});

test("the same bytes are kept once, and one past the limit leaves nothing", async () => {
  const { api, dataDir } = await ownServer({ RUNNEL_MAX_FILE_MB: "2" });
  const bytes = new Blob([new Uint8Array(1_500_000)]);
  expect((await api.files.upload(bytes)).id).toBe((await api.files.upload(bytes, "other")).id);
  await expect(api.files.upload(new Blob([bytes, bytes]))).rejects.toMatchObject({ status: 413 });
  const { error } = await api.runs.start({ flow: manual(inJs(`await files.write("a", new Uint8Array(3e6))`)) });
  expect(error.message).toContain("larger than the limit of 2 MB");
  await expect.poll(() => readdirSync(join(dataDir, "files"))).toHaveLength(1);
});

import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { ApiError } from "@/lib/sdk";
import { startTestServer } from "@/lib/server/testing/test-server";
import { startGate } from "@/lib/server/testing/upstream";
import { setInputCtx, updateFlow } from "./edits/fields";
import { flowOf, loop, script } from "./testing/flows";
import { openTab } from "./testing/sessions";

let server;
beforeAll(async () => void (server = await startTestServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" })));
afterAll(() => server.close());

const create = async (flow = flowOf(["start"])) => (await server.api.flows.create(flow)).id;
const storedName = async (id) => (await server.api.flows.get(id)).flow.name;
const name = (tab, text) => tab.edit((flow) => updateFlow(flow, { name: text }));
const until = (check) => vi.waitFor(check, { timeout: 30_000 });

/** The real API behind a line that can lose requests, or only their answers. */
function unreliable() {
  const line = { loses: "nothing", sent: [] };
  const unreachable = () => new ApiError(0, "UNREACHABLE", "The server cannot be reached.");
  async function save(id, body) {
    if (line.loses === "requests") throw unreachable();
    line.sent.push(body);
    const answer = await server.api.flows.save(id, body);
    if (line.loses === "answers") throw unreachable();
    return answer;
  }
  return { line, client: { ...server.api, flows: { ...server.api.flows, save } } };
}

describe("saving", () => {
  test("edits save themselves, and an unchanged Input ctx is not sent again", async () => {
    const { line, client } = unreliable();
    const id = await create(setInputCtx(flowOf(["start"]), { input: "large" }));
    const tab = await openTab(client, id);
    const stop = tab.startSaving();
    name(tab, "Edited");
    await until(() => expect(tab.state().save.status).toBe("saved"));
    stop();
    expect((await server.api.flows.get(id)).flow).toMatchObject({
      name: "Edited",
      steps: [{ config: { sample: { input: "large" } } }],
    });
    expect(JSON.stringify(line.sent)).not.toContain("large");
    expect(tab.storage.length).toBe(0);
  });

  test("saving during a save waits for the later edit too", async () => {
    const id = await create();
    const tab = await openTab(server.api, id);
    name(tab, "First");
    const first = tab.save();
    name(tab, "Second");
    await Promise.all([first, tab.save(), tab.save()]);
    expect(await server.api.flows.get(id)).toMatchObject({ name: "Second", revision: 3 });
    expect(tab.state().save.status).toBe("saved");
  });

  test.each(["requests", "answers"])(
    "with %s lost, a later visit saves the edits without a conflict",
    async (loses) => {
      const { line, client } = unreliable();
      const id = await create();
      const tab = await openTab(client, id);
      line.loses = loses;
      name(tab, "First");
      await expect(tab.save()).rejects.toThrow("cannot be reached");
      expect(tab.state().save).toMatchObject({ status: "offline", keptLocally: true });
      name(tab, "Second");
      tab.keepLocally();

      const later = await openTab(server.api, id, tab.storage);
      const stop = later.startSaving();
      expect(later.state().flow.name).toBe("Second");
      await later.save();
      stop();
      expect(await storedName(id)).toBe("Second");
      expect(tab.storage.length).toBe(0);
    },
  );

  test("undoing an edit whose save went unanswered still reaches the server", async () => {
    const { line, client } = unreliable();
    const id = await create();
    const tab = await openTab(client, id);
    line.loses = "answers";
    name(tab, "Regretted");
    await expect(tab.save()).rejects.toThrow();
    line.loses = "nothing";
    tab.undo();
    await tab.save();
    expect(await storedName(id)).toBe("Untitled flow");
  });

  test("when the browser has no room either, leaving is known to be unsafe", async () => {
    const tab = await openTab(server.api, await create());
    tab.storage.setItem = () => {
      throw new Error("Quota exceeded");
    };
    name(tab, "Edited");
    expect(tab.keepLocally()).toBe(false);
  });

  test.each([
    ["mine", "Second tab", "First tab"],
    ["theirs", "First tab", "Second tab"],
  ])("a second tab overwrites nothing, and keeping %s keeps the other as a copy", async (keep, kept, copied) => {
    const id = await create();
    const [first, second] = [await openTab(server.api, id), await openTab(server.api, id)];
    name(first, "First tab");
    await first.save();
    name(second, "Second tab");
    await expect(second.save()).rejects.toThrow("changed somewhere else");
    expect(await storedName(id)).toBe("First tab");

    const copy = await second.resolveConflict(keep);
    expect([await storedName(id), second.state().flow.name, second.state().save.status]).toEqual([kept, kept, "saved"]);
    expect(await storedName(copy.id)).toBe(`${copied} (conflicting copy)`);
  });

  test("a tab takes in what was saved elsewhere only while it has no edits of its own", async () => {
    const id = await create();
    const [writer, idle, busy] = await Promise.all([1, 2, 3].map(() => openTab(server.api, id)));
    name(writer, "News");
    await writer.save();
    name(busy, "Mine");
    await Promise.all([idle.refresh(), busy.refresh()]);
    expect([idle.state().flow.name, busy.state().flow.name]).toEqual(["News", "Mine"]);
  });
});

describe("runs", () => {
  const outputOf = (tab, key) => tab.state().results.get(key)?.record.output;
  const nested = (code) =>
    setInputCtx(
      flowOf(["start", loop("outer", [loop("inner", [script("leaf", code)], "", "{{item}}")])], "start>outer"),
      {
        input: [
          [1, 2],
          [3, 4],
        ],
      },
    );

  test("steps inside nested loops show the pass that is picked", async () => {
    const tab = await openTab(server.api, await create(nested("result = item * 10")));
    await tab.run();
    expect([tab.state().run.status, outputOf(tab, "leaf")]).toEqual(["succeeded", 10]);
    await tab.showPass("inner", 1);
    expect(outputOf(tab, "leaf")).toBe(20);
    await tab.showPass("outer", 1);
    expect(outputOf(tab, "leaf")).toBe(40);
  });

  test("a stored run opens on the pass that failed", async () => {
    const id = await create(nested("if (item === 4) throw new Error('four')"));
    const first = await openTab(server.api, id);
    await first.run();
    const tab = await openTab(server.api, id);
    await tab.showRun(first.state().run.id);
    expect(tab.state().shownPasses).toEqual(
      new Map([
        ["outer", 1],
        ["inner", 1],
      ]),
    );
    expect(tab.state().results.get("leaf").record.error.message).toContain("four");
  });

  test("large outputs reach the editor whole, from its own run and from a stored one", async () => {
    const id = await create(flowOf(["start", script("big", "result = 'x'.repeat(300000)")], "start>big"));
    const [first, second] = [await openTab(server.api, id), await openTab(server.api, id)];
    await first.run();
    await second.showRun(first.state().run.id);
    expect([first, second].map((tab) => outputOf(tab, "big").length)).toEqual([300_000, 300_000]);
  });

  test("testing one step keeps the results of the others", async () => {
    const tab = await openTab(
      server.api,
      await create(flowOf(["start", script("a", "result = 1"), script("b", "result = 2")], "start>a a>b")),
    );
    await tab.run();
    await tab.run({ mode: "node", step: "a" });
    const { results, run } = tab.state();
    expect([results.get("a").run.id === run.id, results.get("b").run.id === run.id, outputOf(tab, "b")]).toEqual([
      true,
      false,
      2,
    ]);
  });

  test("a run shows its progress, and can be cancelled", async ({ onTestFinished }) => {
    const gate = await startGate();
    onTestFinished(gate.close);
    const tab = await openTab(
      server.api,
      await create(flowOf(["start", { key: "call", kind: "http", config: { url: gate.url } }], "start>call")),
    );
    const ended = tab.run();
    await until(() => expect(tab.state().running).toEqual(new Set(["call"])));
    await tab.cancelRun();
    await ended;
    expect(tab.state()).toMatchObject({ run: { status: "cancelled" }, running: new Set() });
  });

  test("a run that the server refuses says why", async () => {
    const tab = await openTab(server.api, await create(flowOf(["start", { key: "call", kind: "http" }], "start>call")));
    await tab.run();
    expect(tab.state().run).toMatchObject({ status: "refused", message: expect.stringContaining("call") });
  });
});

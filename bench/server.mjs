import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startProcess } from "./process.mjs";

export const COMMAND = join(import.meta.dirname, "../bin/runnel.mjs");

/** A webhook, and then these steps one after another. One with no `kind` is a code step's config. */
export function chain(given, settings) {
  const steps = given.map((one, at) => ({ key: `s${at}`, ...(one.kind ? one : { kind: "code", config: one }) }));
  const edges = steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key }));
  const trigger = { key: "start", kind: "trigger", config: { type: "webhook", ...settings } };
  return { runnel: 1, name: "Benchmark", steps: [trigger, ...steps], edges };
}

/** `runnel serve` as shipped, on a scratch data folder. */
export async function startServer(settings, flags = []) {
  const dataDir = mkdtempSync(join(tmpdir(), "runnel-bench-"));
  const token = randomUUID();
  const env = { PORT: "0", RUNNEL_DATA_DIR: dataDir, RUNNEL_ADMIN_TOKEN: token, RUNNEL_SHUTDOWN_SECONDS: "0" };
  const launch = () =>
    startProcess(process.execPath, [COMMAND, "serve", ...flags], { ...env, ...settings }, /(http:\/\/\S+)/);
  let running = await launch();

  /** Calls a route under /api/v1 as the owner, and gives its `data`. */
  async function api(method, path, body) {
    const headers = { authorization: `Bearer ${token}` };
    const { data, error } = JSON.parse(await running.send(method, `/api/v1${path}`, JSON.stringify(body), headers));
    assert.ifError(error);
    return data;
  }

  /** Publishes a `chain`. */
  async function deploy(steps, trigger) {
    const { id } = await api("POST", "/flows", { flow: chain(steps, trigger) });
    return { id, path: (await api("POST", `/flows/${id}/publish`, {})).webhookPath };
  }

  return {
    dataDir,
    token,
    get url() {
      return running.url;
    },
    get pid() {
      return running.pid;
    },
    send: (...args) => running.send(...args),
    memoryMib: () => running.memoryMib(),
    api,
    deploy,
    /** As `deploy`, but gives a function that calls the webhook and checks the answer. */
    async publish(steps) {
      const { path } = await deploy(steps);
      return async (input, expected) =>
        assert.deepEqual(JSON.parse(await running.send("POST", path, JSON.stringify(input))), expected);
    },
    async restart(whileStopped, signal) {
      await running.stop(signal);
      await whileStopped?.();
      running = await launch();
    },
    async stop() {
      await running.stop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

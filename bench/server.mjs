import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Pool } from "undici";

/** A webhook, and then these code steps one after another. */
function chain(configs) {
  const steps = configs.map((config, at) => ({ key: `s${at}`, kind: "code", config }));
  const edges = steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key }));
  const trigger = { key: "start", kind: "trigger", config: { type: "webhook" } };
  return { runnel: 1, name: "Benchmark", steps: [trigger, ...steps], edges };
}

async function addressOf(child) {
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\/\/\S+/.exec(line);
    if (address) return address[0];
  }
  throw new Error("The server did not start.");
}

/** `runnel serve` as shipped, on a scratch data folder. */
export async function startServer() {
  const dataDir = mkdtempSync(join(tmpdir(), "runnel-bench-"));
  const child = spawn(process.execPath, [join(import.meta.dirname, "../bin/runnel.mjs"), "serve"], {
    env: { PATH: process.env.PATH, PORT: "0", RUNNEL_DATA_DIR: dataDir, RUNNEL_SHUTDOWN_SECONDS: "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const client = new Pool(await addressOf(child));

  async function post(path, body) {
    const headers = { "content-type": "application/json" };
    const reply = await client.request({ method: "POST", path, headers, body: JSON.stringify(body) });
    return reply.body.json();
  }

  return {
    /** Publishes a chain of code steps. The function that it gives calls the webhook and checks the answer. */
    async publish(configs) {
      const flow = await post("/api/v1/flows", { flow: chain(configs) });
      const { data } = await post(`/api/v1/flows/${flow.data.id}/publish`, {});
      return async (input, expected) => assert.deepEqual(await post(data.webhookPath, input), expected);
    },
    async stop() {
      await client.destroy();
      child.kill();
      await exited;
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chain } from "../server.mjs";
import { median, timeMs } from "../timing.mjs";

const FEW = 4;
const CALLS = 200;
/** A pool of 16 keeps runners within 3 GB. Resident sizes add the server, and Deno's shared code for each runner. */
const MOST_MIB = 4096;
const ONE = { code: "result = 1" };
const python = (code) => ({ language: "python", style: "print", code });

async function compareInTurn(server, calls) {
  async function medianMs(count) {
    const times = [];
    for (let at = 0; at < 2 * count + CALLS; at++) times.push(await timeMs(calls[at % count]));
    return median(times.slice(-CALLS));
  }
  const fewMs = await medianMs(FEW);
  return {
    [`Time against ${FEW}, ×`]: [(await medianMs(calls.length)) / fewMs, 3],
    "Memory of all processes, MiB": [await server.memoryMib(), MOST_MIB],
  };
}

export async function projects({ server }) {
  const owner = { name: "Owner", email: "owner@example.test", password: "a password that guards nothing" };
  const headers = { "content-type": "application/json", origin: server.url };
  const signedUp = await fetch(`${server.url}/api/auth/sign-up`, {
    method: "POST",
    headers,
    body: JSON.stringify(owner),
  });
  headers.cookie = signedUp.headers
    .getSetCookie()
    .map((one) => one.split(";")[0])
    .join("; ");
  async function post(path, body, project) {
    const text = await server.send("POST", `/api/v1${path}`, JSON.stringify(body), {
      ...headers,
      "x-runnel-project": project,
    });
    const { data, error } = JSON.parse(text);
    assert.ifError(error);
    return data;
  }
  const calls = [];
  while (calls.length < 40) {
    const project = await post("/projects", { name: `Project ${calls.length}` });
    const flow = await post("/flows", { flow: chain([ONE]) }, project.id);
    const { webhookPath } = await post(`/flows/${flow.id}/publish`, {}, project.id);
    calls.push(async () => assert.equal(await server.send("POST", webhookPath, "{}"), "1"));
  }
  return compareInTurn(server, calls);
}

export async function pythonFlows({ server }) {
  const calls = [];
  while (calls.length < 20) {
    const call = await server.publish([python("print(1)")]);
    calls.push(() => call({}, 1));
  }
  return compareInTurn(server, calls);
}

export async function sleepers({ server }) {
  const healthy = await server.publish([ONE]);
  for (let flow = 0; flow < 10; flow++) {
    const { path } = await server.deploy([python("import time\ntime.sleep(40)\nprint(1)")], { respond: "accepted" });
    await Promise.all([1, 2, 3, 4].map(() => server.send("POST", path, "{}")));
    await sleep(2000);
  }
  return { "Another flow's answer, ms": [await timeMs(() => healthy({}, 1)), 1000] };
}

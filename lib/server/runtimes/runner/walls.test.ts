// What holds when a script has got out of its interpreter and runs as the runner's own JavaScript.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { canJail } from "../container/testing/containers";
import { SECRET, plantBait } from "./testing/bait";
import { PATIENTLY, jobOf, openPool, owner, root } from "./testing/jobs";
import { openRoot } from "./testing/open-root";

const openHosts = openRoot();
const bait = await plantBait();
const hasBubblewrap = await canJail("runners inside bubblewrap");

const text = JSON.stringify;
const inWorker = (code) => `
  const worker = new Worker("data:text/javascript," + encodeURIComponent(${text(code)}), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => (event.preventDefault(), reject(event.message));
  }).finally(() => worker.terminate());`;

const REFUSED = [
  ["reading a file", `return Deno.readTextFile(${text(bait.file)})`, /read access/],
  [
    "reading it as Node.js does",
    `return (await import("node:fs")).readFileSync(${text(bait.file)}, "utf8")`,
    /read access/,
  ],
  ["importing it", `return import(${text(bait.fileUrl)}, { with: { type: "json" } })`, /read access/],
  [
    "importing it in a worker",
    inWorker(`import s from ${text(bait.fileUrl)} with { type: "json" }; postMessage(s)`),
    /read access/,
  ],
  ["writing a file", `return Deno.writeTextFile(${text(join(bait.folder, "new"))}, "x")`, /write access/],
  ["reading a variable", `return Deno.env.get("RUNNEL_PLANTED")`, /env access/],
  ["a request", `return fetch(${text(bait.url)})`, /net access/],
  ["a socket", `return Deno.connect({ hostname: "127.0.0.1", port: ${bait.port} })`, /net access/],
  ["a remote import", `return import(${text(bait.url)})`, /import access|no-remote/],
  ["starting a program", `return new Deno.Command(Deno.execPath(), { args: ["--version"] }).output()`, /run access/],
  ["web storage", `localStorage.setItem("left", "behind")`, /directory|cannot find/i],
  ["the cache", `await caches.open("left")`, /cache storage/],
];

/** A process that has ended but has no parent left to collect it still has its id. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe.each(hasBubblewrap ? [false, true] : [false])("with bubblewrap %s", (bubblewrap) => {
  const pool = openPool({ root: openHosts, bubblewrap });
  afterAll(() => pool.close());

  test.each(REFUSED)("refuses %s", async (_what, code, refusal) => {
    const { value } = await pool.script(`return (async () => { ${code} })().then(() => "allowed", String)`, {
      runtime: "pyodide",
    });
    expect(value).toMatch(refusal);
    expect(value).not.toContain(SECRET);
    expect(bait.connections()).toBe(0);
    expect(readdirSync(bait.folder)).toEqual(["secret.json"]);
  });

  test.each(REFUSED.slice(-2))("refuses %s on v8 too, which has a code cache", async (_what, code, refusal) => {
    const attempt = `return (async () => { ${code} })().then(() => "allowed", String)`;
    expect((await pool.script(attempt, { runtime: "v8" })).value).toMatch(refusal);
  });

  test.runIf(process.platform === "linux")("gives the process none of the server's environment", async () => {
    await pool.ready();
    const { pid } = pool.status().runners[0];
    expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toMatch(/RUNNEL_PLANTED|PATH=|HOME=/);
    expect(pool.status().isJailed).toBe(bubblewrap);
    expect(existsSync(`/proc/${pid}/root${bait.file}`)).toBe(!bubblewrap);
    expect(readlinkSync(`/proc/${pid}/ns/net`) === readlinkSync("/proc/self/ns/net")).toBe(!bubblewrap);
  });

  test("a runner in an endless loop dies with the server", async () => {
    const script = join(openHosts, "server.mjs");
    const contents = `
      import { createRunnerPool } from "./pool";
      const pool = createRunnerPool(${text({ root: openHosts, bubblewrap })});
      const bridge = async () => console.log(pool.status().runners.find(({ scripts }) => scripts).pid);
      pool.run(${text(jobOf("link.call('pid', { json: 'null' }); for (;;);"))}, { signal: new AbortController().signal, owner: ${text(owner())}, bridge });`;
    const stdin = { contents, resolveDir: import.meta.dirname };
    buildSync({
      stdin,
      outfile: script,
      alias: { "@": root },
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
    });
    const server = spawn(process.execPath, [script], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { PATH: process.env.PATH },
    });
    onTestFinished(() => server.kill("SIGKILL"));
    const pid = Number(await once(server.stdout, "data"));
    expect(isRunning(pid)).toBe(true);
    server.kill("SIGKILL");
    await vi.waitUntil(() => !isRunning(pid), PATIENTLY);
  });
});

describe("what lingers in a process", () => {
  const pool = openPool({ root: openHosts });
  afterAll(() => pool.close());
  const swap = async (mark, runtime, by) =>
    (await pool.script(`const was = globalThis.mark ?? null; globalThis.mark = "${mark}"; return was`, { runtime, by }))
      .value;

  test("is never met by another tenant's Python", async () => {
    for (const tenant of ["a", "b", "c", "a", "b", "c"])
      expect([null, tenant]).toContain(await swap(tenant, "pyodide", { ...owner(), tenant }));
  });

  test.each(["quickjs", "v8"])("is never met by another project on %s", async (runtime) => {
    for (const project of ["a", "b", "a", "b"])
      expect([null, project]).toContain(await swap(project, runtime, owner("flow", project)));
  });
});

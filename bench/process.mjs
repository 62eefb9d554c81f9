import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Pool } from "undici";

/** The resident memory of a process and all its descendants, in MiB. */
async function memoryOfTree(rootPid) {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout.match(/.+/g).map((line) => line.match(/\d+/g).map(Number));
  const kibOf = (pid) =>
    rows.reduce((sum, [own, parent, kib]) => sum + (own === pid ? kib : parent === pid ? kibOf(own) : 0), 0);
  return kibOf(rootPid) / 1024;
}

/** Starts a server, and resolves when it prints a line that matches `ready`, whose first group is its address. */
export async function startProcess(command, args, env, ready) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env }, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => ready.test(line) && resolve(ready.exec(line)[1]));
    exited.then(() => reject(new Error(`${args[0]} did not start.`)), reject);
  });
  const client = new Pool(url);
  return {
    url,
    pid: child.pid,
    /** Gives the answer's text. */
    async send(method, path, body, headers) {
      const reply = await client.request({
        method,
        path,
        body,
        headers: { "content-type": "application/json", ...headers },
      });
      return reply.body.text();
    },
    memoryMib: () => memoryOfTree(child.pid),
    async stop(signal) {
      child.kill(signal);
      await client.destroy();
      await exited;
    },
  };
}

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import pg from "pg";
import { onTestFinished } from "vitest";
import { ownFolder } from "./use-server";

const PROGRAM = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);
/** In CI its tests are not skipped, and fail without it. */
export const hasPgBouncer = PROGRAM !== undefined || Boolean(process.env.CI);

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/**
 * Gives the address of a pooler in session mode before this database. It demands TLS, and signs its own certificate.
 * With `demanded`, it takes only that password.
 */
export async function ownPgBouncer(url: string, demanded?: string): Promise<string> {
  const [folder, port, target] = [ownFolder(), await freePort(), new pg.Client(url)];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pooler -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const password = target.password ? `password='${target.password}'` : "";
  const settings = `[databases]
* = host=${target.host} port=${target.port} user=${target.user} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = ${demanded ? "scram-sha-256" : "any"}
auth_file = users
pool_mode = session
client_tls_sslmode = require
client_tls_key_file = key
client_tls_cert_file = cert
`;
  writeFileSync(join(folder, "pgbouncer.ini"), settings);
  writeFileSync(join(folder, "users"), `"${target.user}" "${demanded ?? ""}"\n`);
  // It refuses to run as root, so another user must be able to read its files.
  for (const name of [".", "key", "cert", "users", "pgbouncer.ini"]) chmodSync(join(folder, name), 0o755);
  const user = process.getuid?.() === 0 ? ["--user=nobody"] : [];
  const child = spawn(PROGRAM ?? "pgbouncer", [...user, "pgbouncer.ini"], { cwd: folder });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill("SIGKILL"), await exited));
  let log = "";
  await new Promise<void>((resolve, reject) => {
    child.stderr.on("data", (chunk: Buffer) => (log += chunk).includes("process up") && resolve());
    void exited.then(() => reject(new Error(log)));
  });
  return Object.assign(new URL(url), { host: `127.0.0.1:${port}`, search: "sslmode=no-verify" }).href;
}

// The caps and walls of a jail, for a server that is root and for one that is not.
import { randomInt } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { removeFolder } from "../../testing/scratch";
import { PATIENTLY } from "../../testing/use-server";
import { IS_ROOT } from "./jail/arguments";
import { canJail, js, py } from "./testing/containers";
import { buildHost, startHost } from "./testing/host-process";
import { startRegistry } from "./testing/registry";

const CAPS = { RUNNEL_CONTAINER_DISK_MB: "16", RUNNEL_CONTAINER_PROCESSES: "48", RUNNEL_MAX_OUTPUT_MB: "1" };
const USERS = [["this user", undefined], ...(IS_ROOT ? [["a user who is not root", 54321]] : [])];

/** A command that no other process on the machine has, and a count of the processes that have it. */
function marked() {
  const seconds = `100.${randomInt(1e9)}`;
  const isMarked = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { command: JSON.stringify(["sleep", seconds]), count: () => readdirSync("/proc").filter(isMarked).length };
}

describe.runIf(await canJail("a container's walls"))("a container", () => {
  let root, registry;
  beforeAll(async () => {
    root = buildHost();
    registry = await startRegistry();
  });
  afterAll(() => {
    registry.close();
    removeFolder(root);
  });

  describe.each(USERS)("of a server run by %s", (_who, uid) => {
    let host;
    beforeAll(() => void (host = startHost(root, uid, { ...CAPS, ...registry.environmentIn(root) })));
    afterAll(() => host.kill());

    test("has no privileges, nothing of the server's, and only its scratch folders to write to", async () => {
      const { output, error } = await host.run(
        py(`import ctypes, os, socket
status = dict(line.split(":\\t", 1) for line in open("/proc/self/status").read().splitlines() if ":\\t" in line)
result = {
    "user": os.getuid(),
    "capabilities": int(status["CapPrm"], 16),
    "variables": sorted(name for name in os.environ if "proxy" not in name.lower()),
    "sees": [path for path in ${JSON.stringify([root, host.dataDir, "/root", "/home", "/etc/shadow"])} if os.path.exists(path)],
    "writes": [path for path in ["/", "/usr", "/etc", "/dev", "/runnel", "/tmp", "/dev/shm", "."] if os.access(path, os.W_OK)],
    "processes": len([name for name in os.listdir("/proc") if name.isdigit()]),
    "interfaces": [name for _, name in socket.if_nameindex() if name == "lo" or name.startswith("e")],
    "nests": ctypes.CDLL(None).unshare(0x10000000) == 0,
}`),
      );
      expect(error).toBeNull();
      expect(output).toEqual({
        user: 65534,
        capabilities: 0,
        variables: ["HOME", "LANG", "OLDPWD", "PATH", "PWD", "TZ"],
        sees: [],
        writes: ["/tmp", "/dev/shm", "."],
        processes: 2,
        interfaces: ["lo"],
        nests: false,
      });
    });

    test("counts the memory of all its processes, and what they share only once", async () => {
      const forking = (before, after) => `import os, time
held = b"x" * (${before} << 20)
for _ in range(4):
    if os.fork() == 0:
        own = b"y" * (${after} << 20)
        time.sleep(30)
time.sleep(${after ? 30 : 0.2})
result = "fits"`;
      expect((await host.run(py(forking(0, 40), { memoryMb: 64 }))).error).toMatchObject({ reason: "memory" });
      expect((await host.run(py(forking(40, 0), { memoryMb: 64 }))).output).toBe("fits");
    });

    test("stops a script that starts too many processes", async () => {
      const { command, count } = marked();
      const { error, logs } = await host.run(
        py(`import subprocess\nfor n in range(100):\n    subprocess.Popen(${command})\n    print(n)`),
      );
      expect(error).toMatchObject({ reason: "size", message: expect.stringContaining("48 processes") });
      expect(logs.length).toBeLessThan(48);
      expect(count()).toBe(0);
    });

    test("says when its disk is full", async () => {
      for (const config of [
        py('open("/tmp/big", "wb").write(bytes(20 << 20))'),
        js('require("fs").writeFileSync("/dev/shm/big", Buffer.alloc(20 << 20))'),
      ])
        expect((await host.run(config)).error).toMatchObject({
          reason: "size",
          message: expect.stringContaining("files may take 16 MB"),
          line: 1,
        });
    });

    test("takes a background process with it, whether the script ends or times out", async () => {
      const { command, count } = marked();
      const start = `import subprocess\nsubprocess.Popen(${command}, start_new_session=True)\n`;
      expect((await host.run(py(`${start}result = "left"`))).output).toBe("left");
      expect((await host.run(py(`${start}while True: pass`, { timeoutMs: 100 }))).error.code).toBe("TIMEOUT");
      expect(count()).toBe(0);
    });

    test("installs a package, and is kept with it", async () => {
      const first = await host.run(
        js('const fs = require("fs"); fs.writeFileSync("/tmp/name", "Ada"); fs.chmodSync("/tmp/name", 0)', {
          packageJson: { dependencies: { greeting: "1" } },
          networkAccess: "on",
          persistSandbox: true,
        }),
      );
      expect(first.error).toBeNull();
      const code = 'result = require("greeting").greet(require("fs").readFileSync("/tmp/name"))';
      expect((await host.run(js(code, { reuseSandboxId: first.wrote._sandboxId }))).output).toBe("Hello, Ada");
    });

    test("dies with the server", async () => {
      const { command, count } = marked();
      const doomed = startHost(root, uid);
      onTestFinished(doomed.kill);
      doomed.run(py(`import subprocess\nsubprocess.run(${command}, start_new_session=True)`)).catch(() => {});
      await expect.poll(count, PATIENTLY).toBe(1);
      await doomed.kill();
      await expect.poll(count, PATIENTLY).toBe(0);
    });
  });

  test("ends endless output, and holds its log to 500 lines", async () => {
    const host = startHost(root, undefined, CAPS);
    onTestFinished(host.kill);
    const printed = await host.run(py('import os\nos.system("yes")', { style: "print" }));
    expect(printed.error).toMatchObject({ reason: "size", message: expect.stringContaining("1 MB") });
    const logged = await host.run(py('import os\nos.system("yes >&2")'));
    expect(logged.error).toMatchObject({ reason: "size", message: "The script wrote more than 34 MB of output." });
    expect(logged.logs).toHaveLength(500);
  });

  test("is refused, with what to install, where there is no bubblewrap", async () => {
    const host = startHost(root, undefined, { PATH: root });
    onTestFinished(host.kill);
    expect((await host.run(js("result = 1"))).error).toMatchObject({
      reason: "unavailable",
      message: expect.stringContaining("apt install bubblewrap"),
    });
  });
});

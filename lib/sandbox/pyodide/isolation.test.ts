import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { testSandbox } from "./testing/python";

const { run, valueOf, errorOf } = testSandbox();

describe("each run is fresh", () => {
  const LOOK = `import builtins, math, os, sys, decimal
result = [math.pi > 3, hasattr(builtins, "left"), "left" in globals(), "left" in os.environ, "tomllib" in sys.modules,
  decimal.getcontext().prec, os.getcwd(), os.listdir("/tmp"), sorted(os.listdir("/")), os.open("/dev/null", 0), os.umask(0)]`;
  const LITTER = `import builtins, math, os, decimal, tomllib
math.pi = builtins.left = left = decimal.getcontext().prec = 3
os.environ["left"] = "1"
kept = open("/tmp/left", "w")
os.umask(0o777)
os.mkdir("/left")
os.chdir("/dev")
os.remove("null")
`;

  test.each([
    ["success", "pass"],
    ["an exception", "1 / 0"],
    ["a timeout", "import time\ntime.sleep(9)", { timeoutMs: 300 }],
    ["an abort", "os.abort()"],
    ["growing a little", "a = bytearray(b'x') * 30_000_000"],
    ["growing a lot", "a = bytearray(b'x') * 110_000_000"],
    ["closing every descriptor", "os.closerange(0, 10)"],
  ])("after %s", async (_name, ending, options) => {
    const before = await valueOf(LOOK);
    expect(before.slice(0, 8)).toEqual([true, false, false, false, false, 28, "/tmp", []]);
    await run(LITTER + ending, options);
    expect(await valueOf(LOOK)).toEqual(before);
  });

  test.each(["os.close(1)", "os.chdir('/')", "os.umask(0o777)", "os.dup(0)", "os.rmdir('/tmp')", "os.write(2, b'a')"])(
    "after nothing but %s",
    async (change) => {
      const before = await valueOf(LOOK);
      await run(`import os\n${change}`);
      expect(await valueOf(LOOK)).toEqual(before);
    },
  );

  test("random numbers and ids differ, however often a script comes", async () => {
    const code = "import random, uuid, tempfile\nresult = [random.random(), uuid.uuid4(), tempfile.mkdtemp()]";
    const values = [];
    for (let round = 0; round < 5; round++) values.push(...(await valueOf(code)));
    expect(new Set(values).size).toBe(15);
  });

  test("a script that comes again has fresh state, its warnings, its lines and its limit", async () => {
    const code = `import math
def add(item, seen=[]):
    return seen.append(item) or seen
result = [add(input), hasattr(math, "left"), "\\d"]
math.left = bytearray(input % 2 * 40_000_000)`;
    await run("a = bytearray(60_000_000)");
    for (let input = 0; input < 8; input++) {
      const { value, error, warnings } = await run(code, { names: { input }, memoryMb: 30 });
      expect(warnings).toEqual([expect.stringContaining("Line 4: SyntaxWarning")]);
      if (input % 2) expect(error).toMatchObject({ reason: "memory", line: 5 });
      else expect(value).toEqual([[input], false, "\\d"]);
    }
  });

  test("the standard library cannot be changed", async () => {
    for (const change of ["open(path, 'ab')", "os.chmod(path, 0o777)", "os.remove(path)", "os.truncate(path, 0)"])
      expect((await errorOf(`import os, sys\npath = sys.path[0]\n${change}`)).message).toMatch(/^(Permission|OS)Error/);
  });

  test("runs asked for at once take turns", async () => {
    const values = await Promise.all([1, 2, 3].map((n) => valueOf("result = n", { names: { n } })));
    expect(values).toEqual([1, 2, 3]);
  });
});

describe("limits", () => {
  test("a loop that catches everything still times out, on its line and with its log", async () => {
    const code = "print('a', end='')\nwhile True:\n  try:\n    while True: pass\n  except BaseException: pass";
    const { error, logs, starts } = await run(code, { timeoutMs: 200 });
    expect(error).toMatchObject({ code: "TIMEOUT", reason: "timeout", line: 4 });
    expect([logs, starts]).toEqual([[{ level: "log", text: "a" }], 1]);
  });

  test.each([
    "import time\ntime.sleep(1000)",
    "import asyncio\nawait asyncio.sleep(1000)",
    "import re\nre.match('(a+)+b', 'a' * 60)",
  ])("times out: %s", async (code) =>
    expect(await errorOf(code, { timeoutMs: 50 })).toMatchObject({ code: "TIMEOUT" }),
  );

  test("a script cannot outlast its limit in the clean-up", async () => {
    const code = "import sys\nclass Slow:\n  def flush(self):\n    while True: pass\nsys.stdout = Slow()";
    expect(await errorOf(code, { timeoutMs: 50 })).toMatchObject({ code: "TIMEOUT" });
  });

  test("the limit on computing leaves out sleep", async () => {
    const code = "import time\nat = time.monotonic()\ntime.sleep(0.6)\nresult = time.monotonic() - at >= 0.599";
    expect(await valueOf(code, { cpuMs: 500 })).toBe(true);
    expect((await errorOf("while True: pass", { cpuMs: 50 })).message).toContain("computed");
  });

  test.each([
    "a = [bytearray(b'x') * (1 << 20) for _ in range(600)]",
    "a = []\nwhile True: a.append({'n': str(len(a))})",
    "def f():\n  a = None\n  while True: a = (a, [])\nf()",
    "a = 'x' * 2**30",
  ])("out of memory: %s", async (code) => {
    expect(await errorOf(code, { memoryMb: 16 })).toMatchObject({
      reason: "memory",
      message: expect.stringContaining("16 MB"),
    });
  });

  test("the memory limit is the same after memory has grown", async () => {
    const take = (megabytes) => `a = bytearray(${megabytes} << 20)`;
    expect(await errorOf(take(50), { memoryMb: 52 })).toBeUndefined();
    expect(await errorOf(take(14), { memoryMb: 16 })).toBeUndefined();
    expect(await errorOf(take(18), { memoryMb: 16 })).toMatchObject({ reason: "memory", line: 1 });
  });

  test("an input larger than the limit is out of memory", async () => {
    expect(await errorOf("pass", { names: { a: "x".repeat(9e6) }, memoryMb: 8 })).toMatchObject({ reason: "memory" });
  });

  test("files count as memory until they are deleted and closed", async () => {
    const write = (then) =>
      `import os\nkept = []\nfor n in range(40):\n  f = open(str(n), 'wb')\n  f.write(bytes(1 << 20))\n  ${then}`;
    expect(await errorOf(write("f.close(); os.remove(str(n))"), { memoryMb: 16 })).toBeUndefined();
    for (const code of [
      write("f.close()"),
      write("kept.append(f); os.remove(str(n))"),
      "open('a', 'w').truncate(1 << 30)",
    ])
      expect(await errorOf(code, { memoryMb: 16 })).toMatchObject({ reason: "memory" });
  });
});

describe("the host is out of reach", () => {
  test("its files and variables", async () => {
    const folder = mkdtempSync(join(tmpdir(), "runnel-"));
    onTestFinished(() => (rmSync(folder, { recursive: true }), vi.unstubAllEnvs()));
    const path = join(folder, "planted");
    writeFileSync(path, "secret");
    vi.stubEnv("PLANTED", "secret");
    const code = "import os\nresult = [os.path.exists(path), 'PLANTED' in os.environ]";
    expect(await testSandbox().valueOf(code, { names: { path } })).toEqual([false, false]);
  });

  test("the network", async () => {
    const onConnection = vi.fn((socket) => socket.destroy());
    const server = createServer(onConnection).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const names = { port: server.address().port };
    for (const code of [
      "import http.client\nhttp.client.HTTPConnection('127.0.0.1', port).connect()",
      "import socket\nsocket.socket().connect(('127.0.0.1', port))",
      "import asyncio\nawait asyncio.open_connection('127.0.0.1', port)",
      "import requests",
    ])
      expect((await errorOf(code, { names })).message).toContain("has no sockets");
    expect(
      (await errorOf("import _socket\n_socket.socket().connect(('127.0.0.1', port))", { names })).message,
    ).toContain("OSError");
    expect(onConnection).not.toHaveBeenCalled();
  });

  test.each(["js", "pyodide_js", "pyodide", "_pyodide_core"])("import %s", async (name) => {
    expect(await errorOf(`import ${name}`)).toMatchObject({ reason: "library" });
  });

  test("JavaScript, by way of C", async () => {
    const code = "import ctypes\nresult = ctypes.CDLL(None).emscripten_run_script_int(b'1 + 1')";
    expect((await errorOf(code)).message).toContain("does not offer");
  });

  test("processes", async () => {
    expect((await errorOf("import subprocess\nsubprocess.run(['true'])")).message).toContain("processes");
    expect((await errorOf("import os\nos.system('true')")).message).toContain("processes");
  });
});

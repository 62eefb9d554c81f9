import { describe, expect, test } from "vitest";
import { MAX_LOG_LINES } from "@/lib/script/job";
import { testSandbox } from "./testing/python";

const { run, valueOf, errorOf } = testSandbox();
const printed = { rule: { prints: true } };

describe("names and values", () => {
  test("names are plain Python data", async () => {
    const names = { input: { fax: null, lines: [{ n: 2 }] } };
    const code = 'result = [input["fax"] is None, type(input).__name__, sum(l["n"] for l in input["lines"])]';
    expect(await valueOf(code, { names })).toEqual([true, "dict", 2]);
  });

  test("spread fields hide no built-in, keyword or name", async () => {
    const names = { input: { order: 1, list: 2, class: 3, input: 4, "a b": 5, __name__: 6 } };
    const code = 'result = [order, list("a"), len(input), __name__, "class" in globals()]';
    expect(await valueOf(code, { names, spread: "input" })).toEqual([1, ["a"], 6, "__main__", false]);
  });

  test("None is a value, and no result is not", async () => {
    expect((await run("result = None")).valueJson).toBe("null");
    expect(await run("x = 1")).not.toHaveProperty("valueJson");
  });

  test("an entry function is called and awaited", async () => {
    expect(await valueOf("async def main():\n  return 4", { rule: { entry: "main" } })).toBe(4);
  });

  test.each([
    ['import json\nprint(json.dumps({"n": 2**64}, indent=2))', { n: 2n ** 64n }],
    ['print("first", 1)\nprint()', "first 1\n"],
    ['print({"a": 1})', "{'a': 1}"],
    ['print("NaN")', "NaN"],
    ['print(7, end="")', 7],
    ['import sys\nsys.stdout.buffer.write("é".encode())', "é"],
    ['import csv, sys\ncsv.writer(sys.stdout).writerow("ab")', "a,b"],
    ["print()", ""],
    ["pass", undefined],
  ])("printed: %s", async (code, value) => expect(await valueOf(code, printed)).toEqual(value));

  test.each([
    ["rebinding what the runtime uses", "json = 1\nstr = 2\nresult = json + str", 3],
    ["a main guard", 'def main():\n  global result\n  result = 1\nif __name__ == "__main__":\n  main()', 1],
    ["sys.exit()", "import sys\nresult = 1\nsys.exit()\nresult = 2", 1],
    ["exit(0)", "result = 1\nexit(0)\nresult = 2", 1],
    ["CRLF", "a = 1\r\nresult = a\r\n", 1],
    ["ordinary recursion", "f = lambda n: n and 1 + f(n - 1)\nresult = f(2000)", 2000],
    ["pickling an own class", "import pickle\nclass A: n = 5\nresult = pickle.loads(pickle.dumps(A())).n", 5],
    ["sqlite", "import sqlite3\nresult = sqlite3.connect('a.db').execute('select 1 + 1').fetchone()", [2]],
    ["compression", "import gzip\nresult = gzip.decompress(gzip.compress(b'a')).decode()", "a"],
    ["hmac", "import hmac\nresult = hmac.new(b'k', b'm', 'sha256').hexdigest()[:8]", "b60090e3"],
    ["a codec", "result = b'\\x80'.decode('cp1252')", "€"],
    ["XML", "import xml.etree.ElementTree as E\nresult = E.fromstring('<a b=\"c\"/>').attrib", { b: "c" }],
    ["many random bytes", "import os\nresult = len(set(os.urandom(200_000)[-5000:]))", 256],
    ["argparse", "import argparse\nresult = vars(argparse.ArgumentParser().parse_args())", {}],
  ])("%s", async (_name, code, value) => expect(await valueOf(code)).toEqual(value));
});

describe("logs", () => {
  test("keep their order and level, and a last line with no break", async () => {
    const code = `import sys, logging
print("n", {"a": [None]}, (1,))
print("bad", file=sys.stderr)
logging.warning("hm")
print("a\\nb", end="")`;
    expect((await run(code)).logs).toEqual([
      { level: "log", text: 'n {"a":[null]} (1,)' },
      { level: "error", text: "bad" },
      { level: "error", text: "WARNING:root:hm" },
      { level: "log", text: "a" },
      { level: "log", text: "b" },
    ]);
  });

  test("hold only standard error when the value is printed", async () => {
    const { logs } = await run('import sys\nprint(1)\nprint("note", file=sys.stderr)', printed);
    expect(logs).toEqual([{ level: "error", text: "note" }]);
  });

  test("take what is written to the descriptors", async () => {
    const code = "import os, sys\nprint('a')\nos.write(1, b'b\\n')\nprint('c')\nos.write(sys.stderr.fileno(), b'd')";
    expect((await run(code)).logs.map(({ text }) => text)).toEqual(["a", "b", "c", "d"]);
  });

  test("stop at the limit, with a warning", async () => {
    expect((await run(`for i in range(${MAX_LOG_LINES}): print(i)`)).warnings).toEqual([]);
    const { logs, warnings } = await run("for i in range(900): print(i)");
    expect(logs).toHaveLength(MAX_LOG_LINES);
    expect(warnings).toEqual([expect.stringContaining("500")]);
  });

  test("cut a long line", async () => {
    const { logs } = await run('print("😀" * 1_000_000)\nprint("next")');
    expect(logs.map(({ text }) => text)).toEqual([`${"😀".repeat(10_000)}…`, "next"]);
  });
});

describe("errors", () => {
  test("point at the innermost own line, with only own frames", async () => {
    const error = await errorOf('import json\ndef read(text):\n    return "😀", json.loads(text)\nread("{")');
    expect(error).toMatchObject({ code: "RUNTIME_ERROR", reason: "exception", line: 3, column: 18 });
    expect(error.message).toContain("JSONDecodeError: Expecting property name");
    expect(error.stack.match(/File "[^"]*", line \d+/g)).toEqual([
      'File "script.py", line 4',
      'File "script.py", line 3',
    ]);
  });

  test.each([
    ['a = {}\na["page"]', { message: "KeyError: 'page'", line: 2 }],
    ["total = 1\nprint(totl)", { message: expect.stringContaining("Did you mean: 'total'") }],
    ["a = 1\nb = = 2", { reason: "syntax", line: 2, column: 5 }],
    ["if 1:\npass", { reason: "syntax", line: 2, message: expect.stringContaining("IndentationError") }],
    ["return 1", { reason: "syntax", line: 1, message: expect.stringContaining("`result`") }],
    ["a = 1\0", { reason: "syntax" }],
    ["import sys\nsys.exit('no stock')", { message: "SystemExit: no stock", line: 2 }],
    ["import os\nos._exit(3)", { message: expect.stringContaining("status 3"), line: 2 }],
    ["def f(): f()\nf()", { message: expect.stringContaining("RecursionError"), line: 1 }],
    [
      "import functools\n@functools.cache\ndef f(n): f(n + 1)\nf(0)",
      { message: expect.stringContaining("RecursionError") },
    ],
    ["class E(Exception):\n  def __str__(self): 1 / 0\nraise E", { reason: "exception", line: 3 }],
    ["def f():\n  import nothing\nf()", { reason: "library", line: 2 }],
    ["import os\nos.fork()", { message: expect.stringContaining("no processes") }],
    ["import zoneinfo\nzoneinfo.ZoneInfo('Mars')", { message: expect.stringMatching(/with key Mars'$/) }],
    ["import threading\nthreading.Thread().start()", { message: expect.stringContaining("one thread") }],
  ])("%s", async (code, error) => expect(await errorOf(code)).toMatchObject(error));

  test("source too deeply nested to compile fails, and the next run works", async () => {
    for (const code of [`x = ${"(".repeat(300)}1${")".repeat(300)}`, `x = ${"1 + ".repeat(100_000)}1`])
      expect((await errorOf(code)).message).toMatch(/too many nested|RecursionError/);
    expect(await valueOf("result = 1")).toBe(1);
  });

  test("an unknown import is refused before the first line", async () => {
    const { error, logs, starts } = await run("print(1)\nimport pandas as pd");
    expect(error).toMatchObject({ reason: "library", line: 2, message: expect.stringMatching(/'pandas'.*wheels/) });
    expect([logs, starts]).toEqual([[], 0]);
    expect(await valueOf("try:\n  import ujson\nexcept ImportError:\n  result = 1")).toBe(1);
  });

  test("a compiler's warning is a warning on the step", async () => {
    expect((await run('a = 1\nb = "\\d"')).warnings).toEqual([expect.stringContaining("Line 2: SyntaxWarning")]);
  });
});

describe("asyncio", () => {
  const prelude = "import asyncio\nasync def twice(n):\n  await asyncio.sleep(0.001 * n)\n  return 2 * n\n";
  test.each([
    ["result = asyncio.run(twice(1))", 2],
    ["result = await asyncio.gather(twice(2), twice(1))", [4, 2]],
    ["result = asyncio.get_event_loop().run_until_complete(twice(1))", 2],
    ["result = {'xs': [twice(1), twice(2)]}", { xs: [2, 4] }],
    ["await twice(0)\nresult = [asyncio.create_task(twice(3))]", [6]],
    ["async with asyncio.TaskGroup() as g:\n  t = g.create_task(twice(1))\nresult = t.result()", 2],
    ["try:\n  await asyncio.wait_for(asyncio.sleep(50), 0.001)\nexcept TimeoutError:\n  result = 'late'", "late"],
    ["result = await asyncio.to_thread(len, 'ab')", 2],
  ])("%s", async (code, value) => expect(await valueOf(prelude + code)).toEqual(value));

  test("errors keep their line, and a wait with no end says so", async () => {
    expect(await errorOf(`${prelude}asyncio.run(twice(None))`)).toMatchObject({ line: 3 });
    const group = `${prelude}async with asyncio.TaskGroup() as g:\n  g.create_task(twice(None))`;
    expect(await errorOf(group)).toMatchObject({ line: 3, message: expect.stringMatching(/^TypeError/) });
    expect((await errorOf(`${prelude}await asyncio.Event().wait()`)).message).toContain("never happen");
  });
});

describe("time", () => {
  test("is UTC", async () => {
    const code = `import time, datetime as d
result = [d.datetime.fromtimestamp(1720000000).astimezone(), d.datetime(1970, 7, 1).timestamp(), time.tzname, time.mktime(time.gmtime(9))]`;
    expect(await valueOf(code)).toEqual(["2024-07-03T09:46:40+00:00", 15638400, ["UTC", "UTC"], 9]);
  });

  test("zones agree with Intl, also where a rule takes over from the table", async () => {
    const zones = ["Europe/Lisbon", "America/New_York", "Australia/Lord_Howe", "Asia/Jerusalem", "America/Santiago"];
    const times = [1985, 2024, 2150].flatMap((year) =>
      Array.from({ length: 365 }, (_, day) => Date.UTC(year, 0, day, 3)),
    );
    const code = `from datetime import datetime
from zoneinfo import ZoneInfo
result = [[datetime.fromtimestamp(t / 1000, ZoneInfo(z)).isoformat()[19:] for t in times] for z in zones]`;
    const expected = zones.map((timeZone) => {
      const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
      return times.map((time) => format.format(time).split("GMT")[1] || "+00:00");
    });
    expect(await valueOf(code, { names: { zones, times } })).toEqual(expected);
  });

  test("every zone loads, and knows its summer time", async () => {
    const code = `import zoneinfo, datetime
july = {z: datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo(z)) for z in zoneinfo.available_timezones()}
result = [len(july) > 550, july["Europe/Paris"].tzname(), july["Europe/Paris"].dst().seconds, july["Asia/Tokyo"].dst().seconds]`;
    expect(await valueOf(code)).toEqual([true, "CEST", 3600, 0]);
  });
});

// Node.js before 25 has no stack switching, as some browsers have none, so there a script starts again for each answer.
import { expect, test } from "vitest";
import { testSandbox } from "./testing/python";

const { run } = testSandbox();

test("each call is made once, and each line is logged once", async () => {
  const asked = [];
  async function call(_method, { name, input }) {
    asked.push(input);
    if (name === "broken") throw new Error("It broke.");
    return input;
  }
  const code = `import random, runnel
drawn = [random.random() for _ in range(3)]
echoed = []
for n, number in enumerate(drawn):
    print(n)
    echoed.append(runnel.tools.echo(number))
try:
    runnel.tools.broken(0)
except runnel.Error as error:
    result = [echoed == drawn, str(error)]`;
  const { value, logs, starts } = await run(code, { call });
  expect([value, logs.map(({ text }) => text), asked.length, starts]).toEqual([
    [true, "It broke."],
    ["0", "1", "2"],
    4,
    1,
  ]);
});

test("a call that is never answered ends at the time limit or when cancelled, on its line", async () => {
  const code = "from runnel import tools\ntools.slow()";
  const timedOut = await run(code, { call: () => new Promise(() => {}), timeoutMs: 300 });
  expect(timedOut.error).toMatchObject({ reason: "timeout", line: 2 });
  const stop = new AbortController();
  const cancelled = await run(code, { call: () => new Promise(() => stop.abort()), signal: stop.signal });
  expect(cancelled.error.reason).toBe("cancelled");
});

test("urllib sends HTTPS through the bridge, with or without a context", async () => {
  const call = async (_method, { url }) =>
    url.includes("refused")
      ? { refusal: "No." }
      : { status: 200, statusText: "OK", headers: [], body: Buffer.from(url) };
  const code = `import ssl, urllib.request, urllib.error
open = urllib.request.urlopen
result = [open('https://a.test/1').read().decode(), open('https://a.test/2', context=ssl.create_default_context()).read().decode()]
try: open('https://refused.test')
except urllib.error.URLError as error: result.append(error.reason)`;
  const { error, value } = await run(code, { call });
  expect(error ?? value).toEqual([
    "https://a.test/1",
    "https://a.test/2",
    "The request to refused.test was refused. No.",
  ]);
});

import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { chain, js, py } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { startUpstream } from "../testing/upstream";
import { canJail } from "./container/testing/containers";

const arrived = [];
const web = await startUpstream(({ method, path, query, headers, text }) => {
  if (path === "/note") arrived.push(query.n);
  if (path === "/never") return new Promise(() => {});
  if (path === "/moved") return { status: 302, headers: { location: "/echo?moved=1" } };
  if (path === "/missing") return { status: 404, body: "Not here" };
  if (path === "/packed") return { headers: { "content-encoding": "gzip" }, body: gzipSync('{"id":9007199254740993}') };
  if (path === "/bytes") return { headers: { "content-type": query.type }, body: Buffer.from(query.hex, "hex") };
  return { json: { method, query, type: headers["content-type"], key: headers["x-key"], text } };
});
afterAll(web.close);
const run = flowRunner({ RUNNEL_ALLOW_PRIVATE_HOSTS: web.host });
const containers = (await canJail("the runnel module in containers")) ? ["container"] : [];

function on(language, runtime) {
  const attempt = async (code, config) =>
    run(chain(language(code, { runtime, networkAccess: "on", ...config })), { ctx: { input: { web: web.url } } });
  async function value(code, config) {
    const { output, error } = await attempt(code, config);
    expect(error).toBe(null);
    return output;
  }
  return { attempt, value };
}

const BODIES = [
  ["c3a9", "text/plain", "é"],
  ["c3a900", "text/plain", "é\0"],
  ["c3a9", "text/plain; charset=iso-8859-1", "Ã©"],
  ["8081", "text/plain; charset=windows-1252", "€\x81"],
  ["efbbbfc3a9", "text/plain; charset=windows-1252", "é"],
  ["fffee900", "text/plain", "é"],
  ["2d4e", "text/plain; charset=utf-16", "中"],
  ["1b2442467c1b2842", "text/plain; charset=iso-2022-jp", "日"],
  ["8141", "text/plain; charset=euc-kr", "갂"],
  ["2b41", "text/plain; charset=utf-7", "+A"],
  ["e9", "text/plain", null],
];
const URLS = JSON.stringify(BODIES.map(([hex, type]) => `${web.url}/bytes?${new URLSearchParams({ hex, type })}`));
const READ_IN_JS = `result = ${URLS}.map(async (url) => (await fetch(url)).clone().text().catch(() => null))`;
const READ_IN_PYTHON = `from runnel import fetch
def read(url):
    try: return fetch(url).text
    except ValueError: return None
result = [read(url) for url in ${URLS}]`;

test.each([
  ["JavaScript on quickjs", on(js, "quickjs"), READ_IN_JS],
  ["JavaScript on v8", on(js, "v8"), READ_IN_JS],
  ["Python on pyodide", on(py, "pyodide"), READ_IN_PYTHON],
  ...containers.flatMap((runtime) => [
    ["a container's own fetch", on(js, runtime), READ_IN_JS],
    ["JavaScript in a container", on(js, runtime), `import { fetch } from "runnel"\n${READ_IN_JS}`],
    ["Python in a container", on(py, runtime), READ_IN_PYTHON],
  ]),
])("%s reads a response's text by the Encoding Standard", async (_name, { value }, code) =>
  expect(await value(code)).toEqual(BODIES.map(([, , text]) => text)),
);

describe.each(["pyodide", ...containers])("Python on %s", (runtime) => {
  const { attempt, value } = on(py, runtime);
  const opening = "from runnel import fetch, FetchError\nweb = input['web']\n";

  test("fetch sends a query, headers and each kind of body", async () => {
    const [get, json, form, files] = await value(`${opening}import datetime, io
result = [reply.json() for reply in (
    fetch(web + '/echo?a=1#top', params={'b': 'é &', 'c': None, 'd': True}, headers={'X-Key': 7}),
    fetch(web, method='put', json={'on': datetime.date(2024, 3, 5), 'id': 2**60}),
    fetch(web, data={'tag': ['a b', 'c']}),
    fetch(web, data={'n': 1}, files={'doc': ('a"b.csv', io.StringIO('é'))}),
)]`);
    expect(get).toMatchObject({ method: "GET", query: { a: "1", b: "é &", d: "true" }, key: "7" });
    expect(json).toMatchObject({ method: "PUT", type: "application/json" });
    expect(json.text).toBe('{"on":"2024-03-05","id":1152921504606846976}');
    expect(form).toMatchObject({ method: "POST", type: "application/x-www-form-urlencoded", text: "tag=a+b&tag=c" });
    const parts = await new Response(files.text, { headers: { "content-type": files.type } }).formData();
    expect([parts.get("n"), parts.get("doc").type, await parts.get("doc").text()]).toEqual(["1", "text/csv", "é"]);
  });

  test("a reply keeps its bytes and digits, and its text is right or refused", async () => {
    const output =
      await value(`${opening}def of(hex, type): return fetch(web + '/bytes', params={'hex': hex, 'type': type})
missing = fetch(web + '/missing')
result = [of('00ff80', 'image/png').content, of('80e9', 'text/plain; charset=ISO-8859-1').text,
    of('efbbbf5b315d', 'text/plain').json(), fetch(web + '/packed').json()['id'] - 2**53,
    of('', 'text/csv').headers['Content-TYPE'], missing.status, missing.ok]
for act in (lambda: of('e9', 'text/plain').text, missing.json, missing.raise_for_status):
    try: act()
    except (ValueError, FetchError) as error: result.append(str(error))`);
    expect(output.slice(0, 7)).toEqual(["AP+A", "€é", [1], 1, "text/csv", 404, false]);
    expect(output.slice(7)).toEqual(
      [/not valid utf-8/, /404, is not JSON/, /status 404/].map((words) => expect.stringMatching(words)),
    );
  });

  test.each(["off", { allowedHostnames: ["other.test"] }])("a refusal names the host: %j", async (networkAccess) => {
    const { error } = await attempt(`${opening}fetch(web + '/note?n=refused')`, { networkAccess });
    expect(error).toMatchObject({ message: expect.stringContaining(`${web.host} was refused`), line: 3 });
    expect(arrived).not.toContain("refused");
  });

  test("urllib follows redirects, posts, and raises for a status", async () => {
    const output = await value(`import json, urllib.request, urllib.error
web = input['web']
with urllib.request.urlopen(web + '/moved') as reply:
    result = [reply.status, reply.url.endswith('moved=1'), reply.headers.get_content_type(), json.load(reply)['query']]
result.append(json.load(urllib.request.urlopen(urllib.request.Request(web, b'a=1', {'X-Key': 'k'}), timeout=30)))
try: urllib.request.urlopen(web + '/missing')
except urllib.error.HTTPError as error: result += [error.code, error.read().decode()]`);
    const posted = { method: "POST", key: "k", text: "a=1" };
    expect(output).toMatchObject([200, true, "application/json", { moved: "1" }, posted, 404, "Not here"]);
  });

  test("a request's timeout can be caught, and the step's time limit holds while it waits", async () => {
    const code = `${opening}try: fetch(web + '/never', timeout=0.05)\nexcept FetchError as error: result = str(error)`;
    expect(await value(code)).toContain("within 50 ms");
    expect((await attempt(`${opening}fetch(web + '/never')`, { timeoutMs: 300 })).error.reason).toBe("timeout");
  });

  test("tasks that nothing awaits are finished, and one that fails fails the step", async () => {
    const code = `${opening}import asyncio
async def note(url):
    await asyncio.sleep(0.01)
    fetch(url).raise_for_status()
await asyncio.sleep(0)
result = 1
`;
    await value(`${code}asyncio.create_task(note(web + '/note?n=task-${runtime}'))`);
    expect(arrived).toContain(`task-${runtime}`);
    for (const start of ["", "kept = "])
      expect((await attempt(`${code}${start}asyncio.create_task(note(web + '/missing'))`)).error.message).toContain(
        "404",
      );
  });
});

describe.each(containers)("on %s", (runtime) => {
  test("Python's threads and processes each get their own answers, and threads are waited for", async () => {
    const output = await on(py, runtime).value(`import concurrent.futures as futures, multiprocessing, threading, time
from runnel import fetch
def ask(n): return int(fetch(input['web'], params={'n': n}).json()['query']['n'])
with futures.ThreadPoolExecutor(8) as threads: result = list(threads.map(ask, range(20)))
with multiprocessing.get_context('fork').Pool(2) as processes: result += processes.map(ask, range(20, 30))
threading.Thread(target=lambda: (time.sleep(0.05), result.append(ask(30)))).start()`);
    expect(output).toEqual([...Array(31).keys()]);
  });

  test("JavaScript's fetch takes Node.js's bodies", async () => {
    const output = await on(js, runtime).value(`const { fetch } = require('runnel')
      const body = new FormData()
      body.set('a', 'é')
      const sent = await (await fetch(input.web, { method: 'POST', body })).json()
      const bytes = await (await fetch(input.web + '/bytes?type=a/b&hex=00ff')).arrayBuffer()
      result = [sent.type.split(';')[0], sent.text.includes('é'), bytes]`);
    expect(output).toEqual(["multipart/form-data", true, "AP8="]);
  });

  test("json() keeps an integer's digits", async () => {
    const code = "result = (await (await fetch(input.web + '/packed')).json()).id";
    expect(await on(js, runtime).value(code)).toBe(9007199254740993n);
  });

  test("calls that nothing awaits are made, and timers that lead to none do not hold the step", async () => {
    const output = await on(js, runtime).value(`import * as runnel from 'runnel'
      import http from 'node:http'
      import { writeFile } from 'node:fs/promises'
      const note = (n) => input.web + '/note?n=' + n
      setTimeout(() => console.log('late'), 6e5)
      setInterval(() => {}, 1000)
      result = []
      ;[1].forEach(async () => {
        await (await fetch(input.web)).json()
        await sleep(20)
        await writeFile('a', 'b')
        await runnel.fetch(note('module'))
        setTimeout(() => http.get(note('http'), (reply) => result.push(reply.statusCode)), 10)
      })`);
    expect([output, arrived.slice(-2)]).toEqual([[200], ["module", "http"]]);
  });

  test("a failed call that nothing handles fails the step", async () => {
    const code = "import { tools } from 'runnel';\n[1].forEach(async () => { await tools.absent() })\nresult = 1";
    expect((await on(js, runtime).attempt(code)).error).toMatchObject({ line: 2 });
  });
});

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { gzipSync } from "node:zlib";
import { until } from "./scene.mjs";

async function statusOf(url, body, headers) {
  const answer = await fetch(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", ...headers },
  });
  await answer.arrayBuffer();
  return answer.status;
}

const allEnded = (server) => until(async () => (await server.api("GET", "/runs")).every((run) => run.finishedAt));

export async function bodies({ server, stallMs, peakMib }) {
  const { path } = await server.deploy([{ code: "result = input.text.length" }], { respond: "accepted" });
  const body = Buffer.from(JSON.stringify({ text: randomBytes(15_000_000).toString("hex") }));
  const delay = await stallMs(async () => {
    const statuses = await Promise.all(Array.from({ length: 20 }, () => statusOf(server.url + path, body)));
    assert(statuses.includes(202) && statuses.every((status) => [202, 429, 503].includes(status)), `${statuses}`);
    await allEnded(server);
  });
  return { "Peak memory, MiB": [peakMib(), 800], "Longest delay, ms": [delay, 1000] };
}

/** Empty objects in gzip: 31 MB of them, which is refused, and then as many as are allowed. */
export async function emptyObjects({ server, stallMs, peakMib }) {
  const { path } = await server.deploy([{ code: "result = 1" }]);
  const [tooMany, most] = [10_500_000, 2_499_000].map((count) => gzipSync(`[${"{},".repeat(count)}0]`));
  const post = (body) => statusOf(server.url + path, body, { "content-encoding": "gzip" });
  const delay = await stallMs(async () => assert.deepEqual([await post(tooMany), await post(most)], [400, 200]));
  return { "Peak memory, MiB": [peakMib(), 800], "Longest delay, ms": [delay, 1000] };
}

export async function digits({ server, peakMib }) {
  const { path } = await server.deploy([{ code: "result = 1" }]);
  async function peakAfter(id) {
    assert.equal(await server.send("POST", path, `{"id":${id},"file":"${"QUJD".repeat(2_500_000)}"}`), "1");
    return peakMib();
  }
  const short = await peakAfter("123456789012345");
  return { "More than with 15 digits, MiB": [(await peakAfter("9234567890123457")) - short, 100] };
}

/** A run hands 10 MB through 60 steps. Thirty ask for it and read nothing, and one more reads it all. */
export async function reading({ server, stallMs, peakMib }) {
  const steps = Array.from({ length: 60 }, (_, n) => ({ kind: "set-state", config: { values: { n } } }));
  const { path } = await server.deploy(steps, { respond: "accepted" });
  const { data } = JSON.parse(await server.send("POST", path, JSON.stringify(randomBytes(5_000_000).toString("hex"))));
  await allEnded(server);
  const headers = { authorization: `Bearer ${server.token}` };
  const ask = async () => (await once(get(`${server.url}/api/v1/runs/${data.id}`, { headers }), "response"))[0];
  const before = peakMib();
  const delay = await stallMs(async () => {
    const unread = await Promise.all(Array.from({ length: 30 }, ask));
    let bytes = 0;
    for await (const chunk of await ask()) bytes += chunk.length;
    assert(bytes > 600_000_000 && unread.every(({ statusCode }) => statusCode === 200));
    for (const answer of unread) answer.destroy();
  });
  return { "More memory, MiB": [peakMib() - before, 150], "Longest delay, ms": [delay, 1000] };
}

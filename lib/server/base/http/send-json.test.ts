import { once } from "node:events";
import { createServer, get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { stringifyJson } from "@/lib/flow/json-text";
import { sendJson } from "./send-json";

async function serve(value) {
  const responses = [];
  const server = createServer((_request, response) => {
    responses.push(response);
    sendJson(response, 200, value, {}).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  return { url: `http://127.0.0.1:${server.address().port}`, responses };
}

test("an answer in pieces is the very text that it would be whole", async () => {
  const long = `a${'😀"\n'.repeat(50_000)}${"😀".repeat(70_000)}`;
  const rows = Array.from({ length: 9000 }, (_, id) => ({ id: 2n ** 60n + BigInt(id), big: 1e20, absent: undefined }));
  const value = { absent: undefined, long, rows, mixed: [1, long, [], [rows], null], [long]: {}, 7: true };
  const { url } = await serve(value);
  expect((await (await fetch(url)).text()) === stringifyJson(value)).toBe(true);
});

test("a list is made only as fast as it is read, and no further once its reader has gone", async () => {
  const seen = { made: 0, isClosed: false };
  async function* items() {
    try {
      for (; seen.made < 500; seen.made++) yield "x".repeat(1_000_000);
    } finally {
      seen.isClosed = true;
    }
  }
  const { url, responses } = await serve({ items: items() });
  const [answer] = await once(get(url), "response");
  await expect.poll(() => responses[0].writableLength, { timeout: 20_000 }).toBeGreaterThan(0);
  expect(responses[0].writableLength).toBeLessThan(200_000);
  answer.destroy();
  await expect.poll(() => seen.isClosed, { timeout: 20_000 }).toBe(true);
  expect(seen.made).toBeLessThan(50);
});

test("an answer that fails part-way cannot be taken for a whole one", async () => {
  async function* items() {
    yield "x".repeat(100_000);
    throw new Error("Gone.");
  }
  const { url } = await serve(items());
  await expect(fetch(url).then((answer) => answer.text())).rejects.toThrow();
});

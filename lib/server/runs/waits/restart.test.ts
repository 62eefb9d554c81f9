import { expect, onTestFinished, test } from "vitest";
import { spawnWorker } from "../../testing/cli-process";
import { manual } from "../../testing/flows";
import { hasPostgres, ownPostgres } from "../../testing/postgres";
import { ownFolder, ownProcess, ownServer, ownUpstream, PATIENTLY } from "../../testing/use-server";
import { ask, calling, pause, post, wired } from "../../testing/waits";

const RUNS = 12;
const KILL_AT = [8, 26];

/** Each gives a client of what is running, and a way to kill and replace the process that does the work. */
async function alone() {
  const environment = { RUNNEL_DATA_DIR: ownFolder() };
  let server = ownProcess(environment);
  const kill = () => (server = server.then((dying) => dying.stop("SIGKILL")).then(() => ownProcess(environment)));
  return { api: async () => (await server).api, kill };
}

async function withTwoWorkers() {
  const { environment } = await ownPostgres();
  const shared = { ...environment, RUNNEL_TAKEOVER_SECONDS: "4", RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" };
  const { api } = await ownServer(shared, { isWorker: false });
  const spawn = () => spawnWorker({ ...shared, RUNNEL_DATA_DIR: ownFolder() });
  const workers = [spawn(), spawn()];
  onTestFinished(async () => void (await Promise.all(workers.map(async (one) => (await one).stop("SIGKILL")))));
  await Promise.all(workers);
  const kill = () =>
    workers.push(
      workers
        .shift()
        .then((dying) => dying.stop("SIGKILL"))
        .then(spawn),
    );
  return { api: async () => api, kill };
}

async function killWhileWaiting(open) {
  const { api, kill } = await open();
  let allAccepted;
  const accepting = new Promise((resolve) => (allAccepted = resolve));
  const shop = await ownUpstream(async ({ text }) => {
    const count = shop.requests.length;
    await accepting;
    if (KILL_AT.includes(count)) kill();
    return { json: JSON.parse(text) };
  });
  const say = (key) => post(key, shop.url, { n: "{{input.n}}", key });
  const first = await api();
  const childFlow = wired({}, [say("ask"), ask(), say("pay")], "start>ask", "ask>ok", "ok.approved>pay");
  const { id: childId } = await first.flows.create(childFlow);
  await first.flows.publish(childId);
  const flow = manual(say("open"), calling(childId), pause(), say("close"));
  const start = (_, n) => first.runs.start({ flow, ctx: { input: { n } }, wait: false });
  await Promise.all(Array.from({ length: RUNS }, start));
  allAccepted();

  // An answer whose reply is lost with the server may have counted, and the wait is then not listed again.
  async function answerAll() {
    const { runs, waits } = await api();
    const { data } = await runs.list({ limit: 100 });
    const open = data.flatMap(({ id, waits: [wait] = [] }) => (wait && wait.kind !== "flow" ? { id, ...wait } : []));
    await Promise.allSettled(open.map(({ id, step }) => waits.answer(id, { step, answer: { approved: true } })));
    return data.map(({ status }) => status);
  }
  const all = Array.from({ length: 2 * RUNS }, () => "succeeded");
  await expect.poll(answerAll, { ...PATIENTLY, timeout: 150_000, interval: 100 }).toEqual(all);

  // Only a request that was in flight comes again, and under the same key.
  const byKey = new Map(shop.requests.map(({ headers, text }) => [headers["idempotency-key"], JSON.parse(text)]));
  for (let n = 0; n < RUNS; n++)
    expect([...byKey.values()].flatMap((one) => (one.n === n ? one.key : []))).toEqual(["open", "ask", "pay", "close"]);
  expect(shop.requests.length).toBeLessThanOrEqual(RUNS * (4 + KILL_AT.length));
}

const NONE_LOST = "waits, approvals and sub-flows lose and repeat nothing under SIGKILL";
test(`on SQLite, ${NONE_LOST}`, { timeout: 180_000 }, () => killWhileWaiting(alone));
test.runIf(hasPostgres)(`on two workers, ${NONE_LOST}`, { tags: "long", timeout: 180_000 }, () =>
  killWhileWaiting(withTwoWorkers),
);

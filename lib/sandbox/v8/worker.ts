// The entry of the worker's bundle. A worker is a V8 isolate of its own: it serves one run, and closes.
import { lazy } from "@/lib/flow/lazy";
import { ASSETS, createBundles } from "../javascript/assets";
import { RunClock } from "../javascript/clock";
import { runSession } from "../javascript/session";
import type { Link, Packet } from "../sandbox";
import { createCompiler } from "./compiler";
import type { FromWorker, Question, ToWorker } from "./messages";
import { createGuest } from "./realm";
import { sealWorker } from "./seal";

const post = (message: FromWorker) => postMessage(message);
const questions = new Map<number, Asker>();
let lastId = 0;

interface Asker {
  resolve(answer: Packet | string): void;
  reject(error: Error): void;
}

const ask = (question: Question) =>
  new Promise<Packet | string>((resolve, reject) => {
    questions.set(++lastId, { resolve, reject });
    post({ ...question, id: lastId });
  });

const link: Link = {
  started: () => post({ type: "started" }),
  log: (line) => post({ type: "log", line }),
  resting: lazy(() => (post({ type: "resting" }), true)),
  call: (method, input) => ask({ type: "call", method, input }) as Promise<Packet>,
};
const decoder = new TextDecoder();
const atHand = new Map<string, () => string>();
const text = async (path: string) => atHand.get(path)?.() ?? ((await ask({ type: "asset", path })) as string);
const bundles = createBundles({ text }, atHand);
const compiler = createCompiler();
let guest: ReturnType<typeof createGuest>;

async function warm({ bundles: names, files, bytecode }: ToWorker & { type: "warm" }) {
  files.ends.forEach(([path, end], at) =>
    atHand.set(path, () => decoder.decode(files.bytes.subarray(files.ends[at - 1]?.[1], end))),
  );
  compiler.accept(bytecode);
  guest = createGuest(await text(ASSETS.prelude), bundles, compiler);
  await guest.preload(names);
  // Deno loads its timers at their first use, which the run would otherwise wait for.
  await new Promise((resolve) => setImmediate(resolve));
  sealWorker();
  post({ type: "ready", bytecode: compiler.newBytecode() });
}

async function run({ plan, namesBytes, bytecode }: ToWorker & { type: "run" }) {
  if (namesBytes) plan.namesJson = decoder.decode(namesBytes);
  compiler.accept(bytecode);
  await guest.preload(plan.bundles);
  const clock = new RunClock(plan.limits);
  post({ type: "done", ending: await runSession(guest.open(plan.limits, clock), plan, link, clock, bundles) });
  close();
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  // The guest's listener silences unhandled rejections, so a fault here is reported explicitly.
  if (data.type === "warm") return void warm(data).catch(reportError);
  if (data.type === "run") return void run(data).catch(reportError);
  const asker = questions.get(data.id);
  questions.delete(data.id);
  if (data.type === "answer") asker?.resolve(data.answer);
  else asker?.reject(Object.assign(new Error(data.message), { reason: data.reason }));
});

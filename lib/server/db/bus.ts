import { randomUUID } from "node:crypto";
import { createPostgresRelayBackend, DEFAULT_SCHEMA, Relay, runMigrations, type PgPool } from "bullmq";
import { stringifyJson } from "@/lib/flow/json-text";
import { createPool } from "./postgresql-pool";
import { parseStored } from "./stored-json";
import { logFault } from "../base/log";

// Up to three of them only listen.
const CONNECTIONS = 7;
const MAX_MESSAGE_BYTES = 2 ** 30 - 1;
/** A process that is alive answers in milliseconds. One that has just died is waited for this long. */
const ANSWER_MS = 2000;

interface Question<Body> {
  askId: string;
  from: string;
  body: Body;
}

export type Unsubscribe = () => Promise<void>;

/** Messages between the processes that share a PostgreSQL database, carried by BullMQ's relay. */
export async function openBus(url: string, leaseMs: number) {
  // Jobs and messages are only signals: what must last is in Runnel's own tables. So no commit here waits for the disk.
  const pool = createPool(url, {
    max: CONNECTIONS,
    // Start-up options would be refused by PgBouncer, and replaced by any that the address has.
    onConnect: (client) => client.query(`SET search_path = ${DEFAULT_SCHEMA}; SET synchronous_commit = off`),
  });
  try {
    const client = await pool.connect();
    await runMigrations(client).finally(() => client.release());
  } catch (error) {
    await pool.end();
    throw error;
  }
  const connection = pool as unknown as PgPool;
  const relay = new Relay({
    connection,
    backend: createPostgresRelayBackend,
    leaseDuration: leaseMs,
    maxMessageSize: MAX_MESSAGE_BYTES,
  });
  const report = (error: unknown) => logFault("passing a message between processes", error);
  relay.on("error", report);

  /** Gives the number of listeners that it reached. */
  const send = async (topic: string, message: unknown): Promise<number> =>
    (await relay.publish(topic, stringifyJson(message))).endpoints;

  /** A slow listener holds up no other message. */
  async function listen<Message>(topic: string, listener: (message: Message) => unknown): Promise<Unsubscribe> {
    const hear = async (text: string) => listener(parseStored(text));
    const subscription = await relay.subscribe<string>(topic, ({ data }) => void hear(data).catch(report));
    return () => subscription.unsubscribe().catch(() => {});
  }

  const asking = new Map<string, (answer: unknown) => void>();
  await listen<Question<unknown>>(`answers.${relay.nodeId}`, ({ askId, body }) => asking.get(askId)?.(body));

  return {
    /** For the queues, which share the relay's connections. */
    connection,
    send,
    listen,

    /** Sends without waiting, for news that its listeners can do without. */
    tell: (topic: string, message: unknown): void => void send(topic, message).catch(report),

    /** Gives the answers of all who `answer` the topic, or those that came before the abort. */
    async ask<Answer>(topic: string, body: unknown, signal = AbortSignal.timeout(ANSWER_MS)): Promise<Answer[]> {
      const askId = randomUUID();
      const answers: Answer[] = [];
      let wake = () => {};
      const onAbort = () => wake();
      asking.set(askId, (answer) => (answers.push(answer as Answer), wake()));
      signal.addEventListener("abort", onAbort);
      try {
        const reached = await send(topic, { askId, from: relay.nodeId, body });
        while (answers.length < reached && !signal.aborted) await new Promise<void>((resolve) => (wake = resolve));
        return answers;
      } finally {
        asking.delete(askId);
        signal.removeEventListener("abort", onAbort);
      }
    },

    answer: <Body>(topic: string, handle: (body: Body, isOwn: boolean) => unknown): Promise<Unsubscribe> =>
      listen<Question<Body>>(topic, async ({ askId, from, body }) =>
        send(`answers.${from}`, { askId, body: (await handle(body, from === relay.nodeId)) ?? null }),
      ),

    /** Called when messages for this process may have been dropped. */
    onGap: (listener: () => void): void => void relay.on("recovered", listener).on("lag", listener),

    async close(): Promise<void> {
      await relay.close();
      await pool.end();
    },
  };
}

export type Bus = Awaited<ReturnType<typeof openBus>>;

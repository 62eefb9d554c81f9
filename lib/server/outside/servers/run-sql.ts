import type { JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { JsonTextError } from "@/lib/flow/json-text";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { messageOf, StepError, stepError } from "@/lib/flow/step-error";
import type { SqlSettings } from "../../db/resource";
import { connectFailure, type Endpoint } from "./endpoint";
import { MAX_SESSIONS, type Pools } from "./pool";
import type { Session } from "./session";
import type { Statement } from "./statements";

const CONNECT_MS = 10_000;
const TIDY_MS = 10_000;
const READING_VERBS = ["select", "with", "values", "table", "show", "explain", "describe", "desc", "("];

export interface SqlCall {
  endpoint: Endpoint<SqlSettings>;
  /** Calls with the same key may share sessions. */
  key: string;
  statements: Statement[];
  timeoutMs: number;
  signal: AbortSignal;
}

async function within<Result>(limitMs: number, work: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => (timer = setTimeout(reject, limitMs, new Error("ETIMEDOUT"))));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** A driver is loaded by the first connection that needs it. */
async function open(endpoint: Endpoint<SqlSettings>): Promise<Session> {
  const { openSession } = await (endpoint.type === "postgres" ? import("./postgres") : import("./mysql"));
  let socket;
  try {
    socket = await endpoint.dial();
    return await within(CONNECT_MS, openSession(endpoint, socket));
  } catch (error) {
    socket?.destroy();
    throw connectFailure(error, endpoint);
  }
}

/** Counts a result as it arrives, so that one past the limit is never held whole. */
function createBudget({ responseBytes, outputBytes, jsonValues }: SizeLimits, stop: (error: StepError) => void) {
  const maxBytes = Math.min(responseBytes, outputBytes);
  const used = { wire: 0, bytes: 0, values: 0 };
  const tooLarge = (limit: string) =>
    stepError(
      "size",
      `The result is larger than the limit of ${limit}. Select fewer columns, or read it in pages with LIMIT.`,
    );
  return {
    /** For a single enormous row. A row's framing and the hex of its bytes can double its size on the wire. */
    onData: ({ length }: Buffer) =>
      void ((used.wire += length) > 2 * maxBytes + 65_536 && stop(tooLarge(formatBytes(maxBytes)))),
    count(row: JsonObject) {
      let textBytes = 0;
      for (const name in row) textBytes += name.length + 4 + approximateBytes(row[name] ?? null);
      if ((used.bytes += textBytes + 2) > maxBytes) throw tooLarge(formatBytes(maxBytes));
      if ((used.values += Object.keys(row).length + 1) > jsonValues)
        throw tooLarge(`${jsonValues.toLocaleString("en")} values`);
    },
  };
}

function assertOnlyReads({ endpoint: { name }, statements }: SqlCall): void {
  const { verb } = statements.find((statement) => !READING_VERBS.includes(statement.verb)) ?? {};
  if (verb !== undefined)
    throw stepError(
      "config",
      `The connection "${name}" is read-only, so it does not run ${verb.toUpperCase() || "this"}. Use one that may write.`,
    );
}

/** Gives each statement's rows. Several are one transaction. The answer does not wait for its session to be reset. */
export function runSql(pools: Pools, limits: SizeLimits, call: SqlCall): Promise<JsonObject[][]> {
  const { endpoint, key, statements, timeoutMs, signal } = call;
  const { name, readOnly } = endpoint;
  if (readOnly) assertOnlyReads(call);
  signal.throwIfAborted();

  return new Promise((resolve, reject) => {
    let state: "waiting" | "connecting" | "running" | "stopped" | "answered" = "waiting";
    let interrupt: (() => void) | undefined;
    function settle(next: "stopped" | "answered") {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      state = next;
    }
    function stop(error: unknown) {
      if (state === "answered") return;
      settle("stopped");
      reject(error);
      interrupt?.();
    }
    const onAbort = () => stop(signal.reason);
    const isStopped = () => state === "stopped";
    function lateness(): string {
      if (state === "waiting")
        return `All ${MAX_SESSIONS} sessions of the connection "${name}" stayed busy for ${timeoutMs} ms. Look for slow queries.`;
      if (state === "connecting")
        return `The connection "${name}" did not open within ${timeoutMs} ms. Check its host and port.`;
      return `The query did not finish within ${timeoutMs} ms, and was stopped. Make it quicker, as with an index or a LIMIT, or raise its timeout.`;
    }
    const timer = setTimeout(() => stop(stepError("timeout", lateness())), timeoutMs);
    signal.addEventListener("abort", onAbort);
    const budget = createBudget(limits, stop);
    const isTransaction = readOnly || statements.length > 1;

    async function transact(session: Session): Promise<JsonObject[][]> {
      const results = [];
      if (isTransaction) await session.begin(readOnly);
      for (const statement of statements) {
        try {
          results.push(await session.run(statement, budget.count));
        } catch (error) {
          if (statements.length === 1 || !(error instanceof StepError)) throw error;
          throw new StepError({ ...error.failure, message: `In statement ${results.length + 1}: ${error.message}` });
        }
        // What was given up on must not go on to commit.
        if (isStopped()) return results;
      }
      if (isTransaction && !readOnly) await session.end("commit");
      return results;
    }

    const lost = (why: string) =>
      stepError(
        "network",
        `The connection "${name}" was lost during the query, which may or may not have taken effect: ${why}.`,
      );

    /** Gives nothing if the session is no longer in step with its server. `isOpen` is of its transaction. */
    async function answer(session: Session): Promise<{ isOpen: boolean } | undefined> {
      const onClose = () => stop(lost("the server closed it"));
      session.stream.on("data", budget.onData).on("close", onClose);
      try {
        const results = await Promise.race([
          transact(session),
          new Promise<undefined>((end) => (interrupt = () => end(undefined))),
        ]);
        if (!results || isStopped()) return undefined;
        settle("answered");
        resolve(results);
        return { isOpen: readOnly };
      } catch (error) {
        const isRefusal = error instanceof StepError && error.failure.reason === "exception";
        if (error instanceof JsonTextError)
          stop(stepError("size", `A JSON value in the result cannot be read: ${error.message}.`));
        else stop(error instanceof StepError ? error : lost(messageOf(error)));
        return isRefusal ? { isOpen: isTransaction } : undefined;
      } finally {
        session.stream.off("data", budget.onData).off("close", onClose);
      }
    }

    pools.lend(key, async (idle) => {
      if (isStopped()) return idle;
      state = "connecting";
      const session = idle ?? (await open(endpoint).catch(stop));
      if (!session || isStopped()) return session || undefined;
      state = "running";
      return tidy(session, await answer(session));
    });
  });
}

/** Gives the session back, clean, or ends it. With no `ending`, its query may still be running. */
async function tidy(session: Session, ending?: { isOpen: boolean }): Promise<Session | undefined> {
  try {
    if (!ending) {
      session.stream.pause();
      await within(TIDY_MS, session.cancel());
    } else {
      if (ending.isOpen) await within(TIDY_MS, session.end("rollback"));
      await within(TIDY_MS, session.reset());
      return session;
    }
  } catch {
    // The server rolls back what a closed session leaves.
  }
  session.stream.destroy();
  return undefined;
}

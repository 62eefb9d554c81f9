// Deleting rows leaves SQLite's file as large as it was, and their text in it and in its log.
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "@/lib/flow/step-error";
import { log } from "../base/log";
import type { SqliteHandle } from "./sqlite-handle";

const INCREMENTAL = 2;
const PAGES_A_TURN = 500;
const MERGED_PAGES_A_TURN = 16;

/** With this the database can give pages back one by one. A file that was made without it is rewritten, once. */
export function allowShrinking(handle: SqliteHandle): void {
  if (handle.number("PRAGMA auto_vacuum") === INCREMENTAL) return;
  try {
    handle.exec(`PRAGMA auto_vacuum = ${INCREMENTAL}; VACUUM`);
  } catch (error) {
    log(
      "warn",
      `The database could not be rewritten (${messageOf(error)}), so it will not shrink. The next start tries again.`,
    );
  }
  emptyLog(handle);
}

/** Waiting for a reader, such as a backup, would hold up every request. The log is then emptied the next time. */
export function emptyLog(handle: SqliteHandle): void {
  const timeoutMs = handle.number("PRAGMA busy_timeout");
  handle.exec("PRAGMA busy_timeout = 0");
  try {
    handle.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  } finally {
    handle.exec(`PRAGMA busy_timeout = ${timeoutMs}`);
  }
}

/** FTS5 keeps the words of a deleted row until the segments that hold them are merged. A negative count begins that. */
function mergeWords(handle: SqliteHandle, pages: number): boolean {
  const changes = () => handle.number("SELECT total_changes()");
  const before = changes();
  handle.exec(`INSERT INTO "_RunWords" ("_RunWords", "rank") VALUES ('merge', ${pages})`);
  return changes() - before > 1;
}

/** `inTurn` does its work between transactions. */
export async function shrink(
  handle: SqliteHandle,
  inTurn: <Result>(work: () => Result) => Promise<Result>,
  signal: AbortSignal,
): Promise<void> {
  const freePages = () => handle.number("PRAGMA freelist_count");
  function giveSomeBack(): boolean {
    const before = freePages();
    handle.exec(`PRAGMA incremental_vacuum(${PAGES_A_TURN})`);
    return freePages() !== before;
  }
  for (let pages = -MERGED_PAGES_A_TURN; !signal.aborted && (await inTurn(() => mergeWords(handle, pages)));) {
    pages = MERGED_PAGES_A_TURN;
    await nextTurn();
  }
  while (!signal.aborted && (await inTurn(giveSomeBack))) await nextTurn();
  await inTurn(() => emptyLog(handle));
}

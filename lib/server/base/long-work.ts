// Writing or copying tens of megabytes holds the thread for tenths of a second. Several such jobs in a row would add up.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { MEGABYTE } from "@/lib/flow/limits";

/** Work on a text of this length is long. */
export const LONG_TEXT = 4 * MEGABYTE;
/** Enough to accept a connection, read its request and answer it. */
const PAUSE_MS = 5;

const oneAtATime = pLimit(1);

/** Await this before long work. The pause starts once the long work before it has left the thread. */
export const letOthersIn = (): Promise<void> => oneAtATime(() => nextTurn().then(() => sleep(PAUSE_MS)));

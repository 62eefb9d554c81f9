const OUTAGES: [signs: RegExp, sentence: string][] = [
  [/\b53100\b|disk is full/, "The database's disk is full."],
  [
    /\b25006\b|disk I\/O error|unable to open database file|write a readonly database/,
    "The database cannot be written: its disk may be full or read-only.",
  ],
  [/\b(53300|40P01|P2024|P2034|P2037)\b|database is locked|Unable to start a transaction/, "The database is too busy."],
  [
    /\b(57P0\d|08\w{3}|P100[128]|P1017|DatabaseNotReachable|ConnectionClosed|SocketTimeout)\b|Connection terminated|not queryable|timeout exceeded when trying to connect|Query read timeout/,
    "The database cannot be reached.",
  ],
  [
    /^E(CONNREFUSED|CONNRESET|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN|PIPE|TIMEDOUT)$/,
    "The database cannot be reached.",
  ],
];

interface DriverError {
  code?: string;
  kind?: string;
  originalCode?: string;
  message?: string;
  cause?: DriverError;
  meta?: { driverAdapterError?: DriverError };
}

/** Prisma wraps the adapter's error, which wraps the driver's. */
function layersOf(error: DriverError | undefined): DriverError[] {
  if (typeof error !== "object" || error === null) return [];
  return [error, ...layersOf(error.meta?.driverAdapterError ?? error.cause)];
}

/** A sentence for a fault of the database that passes, so that the same work is worth trying again. */
export function outageOf(error: unknown): string | undefined {
  const signs = layersOf(error as DriverError).flatMap(({ code, kind, originalCode, message }) => [
    String(code),
    String(kind),
    String(originalCode),
    // Digits in a message may be anyone's data, and are no code.
    String(message).trim().split("\n").at(-1)?.replace(/\d/g, "") ?? "",
  ]);
  return OUTAGES.find(([pattern]) => signs.some((sign) => pattern.test(sign)))?.[1];
}

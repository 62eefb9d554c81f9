// Databases and mail servers. Their passwords go no further than this folder.
import { SQL_TIMEOUT_MS } from "@/lib/actions/sql";
import { hostAndPort, SQL_TYPES } from "@/lib/flow/connection-types";
import type { Json } from "@/lib/flow/json";
import { StepError, toFailure } from "@/lib/flow/step-error";
import type { SmtpSettings, SqlSettings } from "../../db/resource";
import { needConnection } from "../../project/resources/find-resource";
import type { Keyring } from "../../project/secrets/keyring";
import type { Egress } from "../egress";
import { dial } from "../egress/dial";
import { createPools } from "./pool";
import { runSql } from "./run-sql";
import type { Message } from "./smtp";
import { statementsOf } from "./statements";

export type { Attachment } from "./smtp";

const MAX_TIMEOUT_MS = 600_000;

export interface SqlRequest {
  connection: string;
  queries: [sql: string, params?: readonly Json[] | null][];
  timeoutMs?: number;
  warn?(text: string): void;
}

const SETS_SESSION = /^(set|use|lock|create\s+temp(orary)?)\b/i;
const LASTS_ONE_CALL =
  "A setting or a temporary table lasts for one query. Put the statements that need it in the same query, or in one transaction.";

export function createServers(keyringOf: (projectId: string) => Promise<Keyring>, { addressesOf, limits }: Egress) {
  const pools = createPools();

  /** All of them throw a `StepError` that names the cause. */
  function of(projectId: string) {
    async function find<Settings extends SqlSettings | SmtpSettings>(name: string, types: readonly Settings["type"][]) {
      const keyring = await keyringOf(projectId);
      const connection = needConnection(keyring.catalog, name, types);
      const settings = connection.settings as unknown as Settings;
      const { host, port } = settings;
      const password = keyring.fill(
        keyring.credentials(connection).credential,
        name,
        new URL(`http://${hostAndPort(host, port)}`),
      );
      const open = async () => dial(await addressesOf(host, port), port);
      return {
        endpoint: { ...settings, name, password, dial: open },
        key: `${connection.id} ${connection.revision} ${password}`,
        /** A server may quote what it was sent. */
        masked(error: unknown, signal: AbortSignal): never {
          signal.throwIfAborted();
          const failure = toFailure(error);
          throw new StepError({ ...failure, message: keyring.mask().text(failure.message) });
        },
      };
    }

    return {
      /** The rows of each query, all in one transaction. */
      async sql({ connection, queries, timeoutMs = SQL_TIMEOUT_MS, warn }: SqlRequest, signal: AbortSignal) {
        const { endpoint, key, masked } = await find<SqlSettings>(connection, SQL_TYPES);
        const groups = queries.map(([text, params]) => statementsOf(text, params ?? [], endpoint.type));
        const statements = groups.flat();
        if (statements.length === 0) return [];
        if (SETS_SESSION.test(statements.at(-1)?.text ?? "")) warn?.(LASTS_ONE_CALL);
        const call = { endpoint, key, statements, timeoutMs: Math.min(timeoutMs, MAX_TIMEOUT_MS), signal };
        const results = await runSql(pools, limits, call).catch((error: unknown) => masked(error, signal));
        let last = -1;
        return groups.map(({ length }) => results[(last += length)] ?? []);
      },

      async send(mail: Message, signal: AbortSignal) {
        const { endpoint, masked } = await find<SmtpSettings>(mail.connection, ["smtp"]);
        const { sendMail } = await import("./smtp");
        return sendMail(endpoint, mail, signal).catch((error: unknown) => masked(error, signal));
      },

      async checkMail(name: string, signal: AbortSignal) {
        const { endpoint, masked } = await find<SmtpSettings>(name, ["smtp"]);
        const { checkMailServer } = await import("./smtp");
        return checkMailServer(endpoint, signal).catch((error: unknown) => masked(error, signal));
      },
    };
  }

  return { of, close: pools.close };
}

export type Servers = ReturnType<typeof createServers>;
export type ProjectServers = ReturnType<Servers["of"]>;

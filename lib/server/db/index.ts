import { DEFAULT_PROJECT_ID } from "../base/actor";
import { keyFor } from "../base/secret-key";
import { createAccountStore } from "./account-store";
import { createConcealer } from "./concealer";
import { connect, type ConnectOptions, type DatabaseSettings } from "./connect";
import { createInvitationStore, createTokenStore } from "./credential-store";
import { createFileStore } from "./file-store";
import { createFlowStore } from "./flow-store";
import { createValueStore } from "./flow-values";
import { createIntegrationStore } from "./integration-store";
import { createMemoryStore } from "./memory-store";
import { createPendingStore } from "./pending-store";
import { createProjectStore } from "./project-store";
import { createRecordStore } from "./record-store";
import { createResourceStore } from "./resource-store";
import { createRunStore } from "./run-store";
import { createSeenItemStore } from "./seen-items";
import { createSignInStore } from "./sign-in-store";
import { createUsageStore } from "./usage-store";
import { createVersionStore } from "./version-store";
import { createWaitStore } from "./wait-store";
import { createWakeStore } from "./wake-store";

export type { Changes } from "./changes";
export type { InvitationRow, TokenRow, TokenScope } from "./credential-store";
export type { Draft, FlowRow } from "./flow-store";
export type { HeldCollection, RecordPage } from "./record-store";
export type { RecordRow } from "./record-writer";
export type { RunOrigin } from "./run-writer";
export type { FrozenRow, PublicationRow, Published, VersionRow } from "./version-store";
export { Superseded, type DueTime, type JournalEntry, type Opening } from "./pending-store";

export async function openDatabase(settings: DatabaseSettings, options?: ConnectOptions) {
  const connection = await connect(settings, options);
  const id = DEFAULT_PROJECT_ID;
  const createProject = () =>
    connection.write((db) => db.project.upsert({ where: { id }, create: { id, name: "Default" }, update: {} }));
  await connection.exclusively("default project", createProject);
  const concealer = createConcealer(() => keyFor(settings, "runs"));
  const runs = createRunStore(connection, concealer);
  return {
    accounts: createAccountStore(connection),
    projects: createProjectStore(connection),
    invitations: createInvitationStore(connection),
    tokens: createTokenStore(connection),
    flows: createFlowStore(connection),
    files: createFileStore(connection),
    integrations: createIntegrationStore(connection),
    usage: createUsageStore(connection),
    versions: createVersionStore(connection),
    resources: createResourceStore(connection),
    signIns: createSignInStore(connection),
    records: createRecordStore(connection),
    values: createValueStore(connection),
    seenItems: createSeenItemStore(connection),
    memories: createMemoryStore(connection, concealer),
    runs,
    pending: createPendingStore(connection, runs.save, concealer),
    waits: createWaitStore(connection, concealer),
    wakes: createWakeStore(connection),
    concealer,
    changes: connection.changes,
    bus: connection.bus,
    exclusively: connection.exclusively,
    ping: () => connection.prisma.$queryRaw`SELECT 1`,
    shrink: connection.shrink,
    close: connection.close,
  };
}

export type Database = Awaited<ReturnType<typeof openDatabase>>;

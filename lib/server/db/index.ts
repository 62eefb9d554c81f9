import { DEFAULT_PROJECT_ID } from "../auth/actor";
import { createAccountStore } from "./account-store";
import { connect } from "./connect";
import { createInvitationStore, createTokenStore } from "./credential-store";
import { createFlowStore } from "./flow-store";
import { createIntegrationStore } from "./integration-store";
import { createProjectStore } from "./project-store";
import { createRecordStore } from "./record-store";
import { createResourceStore } from "./resource-store";
import { createRunStore } from "./run-store";
import { createUsageStore } from "./usage-store";
import { createVersionStore } from "./version-store";

export type { Changes } from "./changes";
export type { InvitationRow, TokenRow, TokenScope } from "./credential-store";
export type { Draft, FlowRow } from "./flow-store";
export type { HeldCollection, RecordPage } from "./record-store";
export type { RecordRow } from "./record-writer";
export type { FrozenRow, PublicationRow, Published, VersionRow } from "./version-store";

export async function openDatabase(dataDir: string) {
  const connection = await connect(dataDir);
  const id = DEFAULT_PROJECT_ID;
  await connection.write((db) => db.project.upsert({ where: { id }, create: { id, name: "Default" }, update: {} }));
  return {
    accounts: createAccountStore(connection),
    projects: createProjectStore(connection),
    invitations: createInvitationStore(connection),
    tokens: createTokenStore(connection),
    flows: createFlowStore(connection),
    integrations: createIntegrationStore(connection),
    usage: createUsageStore(connection),
    versions: createVersionStore(connection),
    resources: createResourceStore(connection),
    records: createRecordStore(connection),
    runs: createRunStore(connection),
    changes: connection.changes,
    close: connection.close,
  };
}

export type Database = Awaited<ReturnType<typeof openDatabase>>;

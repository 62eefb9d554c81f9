import { randomUUID } from "node:crypto";
import type { Driver } from "./connect";
import type { ApiToken, Invitation } from "./generated/client";

export type TokenRow = ApiToken;
export type InvitationRow = Invitation;

/** Narrows a project's tokens to one person's, or to those that one token made. */
export type TokenScope = Pick<ApiToken, "projectId"> & Partial<Pick<ApiToken, "userId" | "parentId">>;

const NEWEST_FIRST = { createdAt: "desc" } as const;
const unexpired = () => ({ expiresAt: { gt: new Date() } });

export const createTokenStore = ({ prisma, write }: Driver) => ({
  list: (scope: TokenScope) => prisma.apiToken.findMany({ where: scope, orderBy: NEWEST_FIRST }),

  create: (token: Omit<ApiToken, "id" | "createdAt" | "lastUsedAt">) =>
    write((db) => db.apiToken.create({ data: { ...token, id: randomUUID() } })),

  delete: async (scope: TokenScope, id: string) =>
    (await write((db) => db.apiToken.deleteMany({ where: { ...scope, id } }))).count > 0,

  noteUse: (id: string) => write((db) => db.apiToken.updateMany({ where: { id }, data: { lastUsedAt: new Date() } })),
});

export const createInvitationStore = ({ prisma, write }: Driver) => ({
  list: (projectId: string) =>
    prisma.invitation.findMany({ where: { projectId, ...unexpired() }, orderBy: NEWEST_FIRST }),

  find: (hash: string) => prisma.invitation.findUnique({ where: { hash, ...unexpired() } }),

  create: (invitation: Omit<Invitation, "id" | "createdAt">) =>
    write((db) => db.invitation.create({ data: { ...invitation, id: randomUUID() } })),

  delete: async (projectId: string, id: string) =>
    (await write((db) => db.invitation.deleteMany({ where: { projectId, id } }))).count > 0,
});

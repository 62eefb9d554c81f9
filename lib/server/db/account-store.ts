import { randomUUID } from "node:crypto";
import { ApiError } from "@/lib/sdk";
import { DEFAULT_PROJECT_ID } from "../base/actor";
import type { Driver, Writer } from "./connect";
import type { Invitation } from "./generated/client";

export interface NewAccount {
  name: string;
  email: string;
  passwordHash: string;
}

export const INVITATION_GONE =
  "This invitation has been used, has expired or was withdrawn. Ask an owner of the project for a new link.";
export const HAS_OWNER = "This server already has an owner. Sign in, or ask an owner for an invitation link.";

const refuseTwin = (message: string) => (error: { code?: string }) =>
  Promise.reject(error.code === "P2002" ? new ApiError(409, "CONFLICT", message) : error);

async function addUser(db: Writer, { name, email, passwordHash }: NewAccount, isFirst?: true): Promise<string> {
  const id = randomUUID();
  const accounts = { create: { id, accountId: id, providerId: "credential", password: passwordHash } };
  await db.user.create({ data: { id, name, email, isFirst, accounts } });
  return id;
}

async function redeem(db: Writer, { id, projectId, role }: Invitation, userId: string): Promise<string> {
  const { count } = await db.invitation.deleteMany({ where: { id } });
  if (count === 0) throw new ApiError(404, "NOT_FOUND", INVITATION_GONE);
  await db.member.create({ data: { projectId, userId, role } });
  return userId;
}

export const createAccountStore = ({ prisma, write, transaction, dialect }: Driver) => ({
  /** The database as better-auth takes it. Its writes wait their turn like any other. */
  async adapter() {
    const { prismaAdapter } = await import("better-auth/adapters/prisma");
    const inTurn = prisma.$extends({
      query: {
        $allOperations: ({ operation, args, query }) =>
          /^(find|count)/.test(operation) ? query(args) : write(async () => query(args)),
      },
    });
    return prismaAdapter(inTurn, { provider: dialect });
  },

  isEmpty: async () => (await prisma.user.findFirst({ select: { id: true } })) === null,

  createFirst: (account: NewAccount) =>
    transaction(async (db) => {
      const userId = await addUser(db, account, true);
      await db.member.create({ data: { projectId: DEFAULT_PROJECT_ID, userId, role: "owner" } });
    }).catch(refuseTwin(HAS_OWNER)),

  /** Gives the new account's id. */
  createInvited: (account: NewAccount, invitation: Invitation) =>
    transaction(async (db) => redeem(db, invitation, await addUser(db, account))).catch(
      refuseTwin(`${account.email} already has an account. Sign in with it to accept the invitation.`),
    ),

  join: (userId: string, invitation: Invitation) =>
    transaction((db) => redeem(db, invitation, userId)).catch(refuseTwin("You are already in this project.")),

  passwordHash: async (email: string) =>
    (await prisma.account.findFirst({ where: { user: { email } }, select: { password: true } }))?.password,

  /** Also ends the account's sessions. Gives whether there is such an account. */
  setPassword: (email: string, passwordHash: string) =>
    transaction(async (db) => {
      await db.session.deleteMany({ where: { user: { email } } });
      return (await db.account.updateMany({ where: { user: { email } }, data: { password: passwordHash } })).count > 0;
    }),

  emails: async () => (await prisma.user.findMany({ orderBy: { email: "asc" } })).map(({ email }) => email),

  async pruneExpired(): Promise<void> {
    const where = { expiresAt: { lt: new Date() } };
    await write((db) => db.session.deleteMany({ where }));
    await write((db) => db.invitation.deleteMany({ where }));
  },
});

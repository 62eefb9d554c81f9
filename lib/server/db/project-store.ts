import { randomUUID } from "node:crypto";
import { ApiError, type ChangeProject, type MemberRole } from "@/lib/sdk";
import type { Driver, Writer } from "./connect";

/** Makes a change to one member, unless it would leave the project with no owner. */
async function keepingAnOwner(db: Writer, projectId: string, userId: string, change: () => Promise<{ count: number }>) {
  // Writing the project's row makes two such changes take turns, where the database would run them side by side.
  await db.project.updateMany({ where: { id: projectId }, data: { id: projectId } });
  const owners = () => db.member.count({ where: { projectId, role: "owner" } });
  const hadOwner = (await owners()) > 0;
  if ((await change()).count === 0) throw new ApiError(404, "NOT_FOUND", `This project has no user "${userId}".`);
  if (hadOwner && (await owners()) === 0)
    throw new ApiError(409, "CONFLICT", "This is the project's last owner. Make someone else an owner first.");
}

export const createProjectStore = ({ prisma, write, transaction }: Driver) => ({
  /** Every project with its members and tokens, oldest first. */
  all: () =>
    prisma.project.findMany({
      include: {
        members: { include: { user: { select: { name: true, email: true } } }, orderBy: { createdAt: "asc" } },
        tokens: { select: { id: true, hash: true, role: true, userId: true } },
      },
      orderBy: { createdAt: "asc" },
    }),

  create: (name: string, ownerId: string) =>
    transaction((db) =>
      db.project.create({ data: { id: randomUUID(), name, members: { create: { userId: ownerId, role: "owner" } } } }),
    ),

  change: (id: string, data: ChangeProject) => write((db) => db.project.updateMany({ where: { id }, data })),

  /** Gives whether it had no flows, and so was deleted. */
  deleteIfEmpty: async (id: string) =>
    (await write((db) => db.project.deleteMany({ where: { id, flows: { none: {} } } }))).count > 0,

  hasMember: async (projectId: string, userId: string) =>
    (await prisma.member.count({ where: { projectId, userId } })) > 0,

  setRole: (projectId: string, userId: string, role: MemberRole) =>
    transaction(async (db) => {
      const where = { projectId, userId };
      await keepingAnOwner(db, projectId, userId, () => db.member.updateMany({ where, data: { role } }));
      // With a link of their own making, a former owner could come back as one.
      if (role !== "owner") await db.invitation.deleteMany({ where: { projectId, makerId: userId } });
    }),

  removeMember: (projectId: string, userId: string) =>
    transaction(async (db) => {
      const where = { projectId, userId };
      await keepingAnOwner(db, projectId, userId, () => db.member.deleteMany({ where }));
      await db.invitation.deleteMany({ where: { projectId, makerId: userId } });
      await db.apiToken.deleteMany({ where });
    }),
});

import { z } from "zod";
import { ApiError, type Invitation, type MemberRole, type User } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/access";
import { useSchema } from "@/lib/sdk/common";
import { flowsRunningAs } from "../../project/resources/used-by";
import { createKey } from "../../project/auth/keys";
import type { InvitationRow } from "../../db";
import { route } from "./route";

const INVITATION_MS = 7 * 86_400_000;

const presentInvitation = ({ id, role, email, createdAt, expiresAt }: InvitationRow): Invitation => ({
  id,
  role: role as MemberRole,
  email,
  createdAt: createdAt.toISOString(),
  expiresAt: expiresAt.toISOString(),
});

export const peopleRoutes = [
  route({
    method: "GET",
    path: "/users",
    summary: "List the project's people",
    role: "viewer",
    list: true,
    data: schemas.userSchema,
    handle: async ({ actor }, { access }) => ({ data: access.members(actor.projectId), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/users/:id/flows",
    summary: "List the published flows that run as a person",
    role: "viewer",
    data: z.array(useSchema),
    async handle({ actor: { projectId }, params: { id } }, { db, access }) {
      if (!access.member(projectId, id)) throw new ApiError(404, "NOT_FOUND", `This project has no user "${id}".`);
      return { data: await flowsRunningAs(db, projectId, id) };
    },
  }),
  route({
    method: "PATCH",
    path: "/users/:id",
    summary: "Change a person's role",
    role: "owner",
    body: schemas.changeUserSchema,
    data: schemas.userSchema,
    async handle({ actor: { projectId }, params: { id }, body }, { db, access }) {
      await db.projects.setRole(projectId, id, body.role);
      await access.changed(projectId);
      return { data: access.member(projectId, id) as User };
    },
  }),
  route({
    method: "DELETE",
    path: "/users/:id",
    summary: "Remove a person from the project, with their tokens and invitations",
    role: "owner",
    data: z.null(),
    async handle({ actor: { projectId }, params }, { db, access }) {
      await db.projects.removeMember(projectId, params.id);
      await access.changed(projectId);
      return { data: null };
    },
  }),
  route({
    method: "GET",
    path: "/invitations",
    summary: "List the invitations that are still open",
    role: "owner",
    list: true,
    data: schemas.invitationSchema,
    handle: async ({ actor }, { db }) => ({
      data: (await db.invitations.list(actor.projectId)).map(presentInvitation),
      nextCursor: null,
    }),
  }),
  route({
    method: "POST",
    path: "/invitations",
    summary: "Make a link that lets one person join",
    role: "owner",
    body: schemas.inviteSchema,
    data: schemas.newInvitationSchema,
    async handle({ actor: { projectId, userId }, body: { role, email = null } }, { db, access }) {
      if (access.members(projectId).some((person) => person.email === email))
        throw new ApiError(409, "CONFLICT", `${email} is already in this project.`);
      const { key, hash } = createKey();
      const expiresAt = new Date(Date.now() + INVITATION_MS);
      const row = await db.invitations.create({ projectId, hash, role, email, makerId: userId, expiresAt });
      // Browsers keep a fragment to themselves, so the key reaches no log.
      return { status: 201, data: { ...presentInvitation(row), path: `/invite#${key}` } };
    },
  }),
  route({
    method: "DELETE",
    path: "/invitations/:id",
    summary: "Withdraw an invitation",
    role: "owner",
    data: z.null(),
    async handle({ actor, params: { id } }, { db }) {
      if (await db.invitations.delete(actor.projectId, id)) return { data: null };
      throw new ApiError(404, "NOT_FOUND", `There is no invitation "${id}".`);
    },
  }),
];

import { z } from "zod";
import { ApiError, type MemberRole, type Token } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/access";
import type { Access } from "../../project/auth/access";
import { hasRole, lowerRole, type Actor } from "../../base/actor";
import { createKey } from "../../project/auth/keys";
import type { TokenRow, TokenScope } from "../../db";
import { route } from "./route";

/** An owner looks after all of a project's tokens, and any other person or token only those that they made. */
function scopeOf({ projectId, role, userId, token }: Actor): TokenScope {
  if (role === "owner") return { projectId };
  return token ? { projectId, parentId: token.id } : { projectId, userId };
}

function presentToken(access: Access, { id, name, projectId, userId, ...row }: TokenRow): Token {
  const maker = userId === null ? undefined : access.member(projectId, userId);
  return {
    id,
    name,
    role: lowerRole(row.role as MemberRole, maker?.role ?? "owner"),
    maker: maker ? { id: maker.id, name: maker.name } : null,
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  };
}

export const tokenRoutes = [
  route({
    method: "GET",
    path: "/tokens",
    summary: "List the caller's API tokens, or for an owner the whole project's",
    role: "viewer",
    list: true,
    data: schemas.tokenSchema,
    handle: async ({ actor }, { db, access }) => ({
      data: (await db.tokens.list(scopeOf(actor))).map((row) => presentToken(access, row)),
      nextCursor: null,
    }),
  }),
  route({
    method: "POST",
    path: "/tokens",
    summary: "Make an API token",
    role: "viewer",
    body: schemas.createTokenSchema,
    data: schemas.newTokenSchema,
    async handle({ actor, body: { name, role } }, { db, access }) {
      if (!hasRole(actor, role))
        throw new ApiError(403, "FORBIDDEN", `A token cannot have the role ${role}, because yours is ${actor.role}.`);
      const { projectId, userId } = actor;
      const { key, hash } = createKey("runnel_");
      const row = await db.tokens.create({ projectId, userId, parentId: actor.token?.id ?? null, name, role, hash });
      await access.changed(projectId);
      return { status: 201, data: { ...presentToken(access, row), token: key } };
    },
  }),
  route({
    method: "DELETE",
    path: "/tokens/:id",
    summary: "Revoke an API token, and those that it made",
    role: "viewer",
    data: z.null(),
    async handle({ actor, params: { id } }, { db, access }) {
      if (!(await db.tokens.delete(scopeOf(actor), id)))
        throw new ApiError(404, "NOT_FOUND", `You have no token "${id}".`);
      await access.changed(actor.projectId);
      return { data: null };
    },
  }),
];

import { z } from "zod";
import { ApiError, type MemberRole, type Project } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/access";
import type { Access } from "../../project/auth/access";
import { DEFAULT_PROJECT_ID, type Actor } from "../../base/actor";
import { route } from "./route";

/** A token never reaches beyond its own project, whoever made it. */
const personOf = ({ userId, token }: Actor) => (token ? null : userId);

const ownProject = (access: Access, { projectId, role }: Actor): Project => ({
  ...access.project(projectId),
  role: role as MemberRole,
});

function requireOwn({ projectId }: Actor, id: string): void {
  if (id !== projectId) throw new ApiError(404, "NOT_FOUND", `This request is not for a project "${id}".`);
}

export const projectRoutes = [
  route({
    method: "GET",
    path: "/projects",
    summary: "List the caller's projects with their settings",
    role: "viewer",
    list: true,
    data: schemas.projectSchema,
    async handle({ actor }, { access }) {
      const person = personOf(actor);
      return { data: person ? access.projectsOf(person) : [ownProject(access, actor)], nextCursor: null };
    },
  }),
  route({
    method: "POST",
    path: "/projects",
    summary: "Create a project, as a signed-in owner of the default one",
    role: "viewer",
    body: schemas.createProjectSchema,
    data: schemas.projectSchema,
    async handle({ actor, body }, { db, access }) {
      const person = personOf(actor);
      if (!person || access.member(DEFAULT_PROJECT_ID, person)?.role !== "owner")
        throw new ApiError(403, "FORBIDDEN", "Only a signed-in owner of the default project can create projects.");
      const { id } = await db.projects.create(body.name, person);
      await access.changed(id);
      return { status: 201, data: { ...access.project(id), role: "owner" as const } };
    },
  }),
  route({
    method: "PATCH",
    path: "/projects/:id",
    summary: "Change the project's name, script quota or retention",
    role: "owner",
    body: schemas.changeProjectSchema,
    data: schemas.projectSchema,
    async handle({ actor, params: { id }, body }, { db, access }) {
      requireOwn(actor, id);
      await db.projects.change(id, body);
      await access.changed(id);
      return { data: ownProject(access, actor) };
    },
  }),
  route({
    method: "DELETE",
    path: "/projects/:id",
    summary: "Delete a project that has no flows, with all else that is in it",
    role: "owner",
    data: z.null(),
    async handle({ actor, params: { id } }, { db, access }) {
      requireOwn(actor, id);
      if (id === DEFAULT_PROJECT_ID) throw new ApiError(409, "CONFLICT", "The default project cannot be deleted.");
      if (!(await db.projects.deleteIfEmpty(id)))
        throw new ApiError(409, "CONFLICT", "This project still has flows. Export or delete them first.");
      await access.changed(id);
      return { data: null };
    },
  }),
];

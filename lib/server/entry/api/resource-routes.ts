import { z } from "zod";
import { ApiError, type Role } from "@/lib/sdk";
import { useSchema } from "@/lib/sdk/common";
import { deleteQuerySchema } from "@/lib/sdk/resources";
import type { Actor } from "../../base/actor";
import { requireResource } from "../../project/resources/find-resource";
import { allOf, NOUNS, type Content, type Resource, type ResourceKind } from "../../db/resource";
import { assertUnused, usersOf } from "../../project/resources/used-by";
import type { Services } from "../services";
import { route, type Route } from "./route";

export type Caller = Services & { actor: Actor };

interface Definition<Kind extends ResourceKind, New, Changes, View> {
  kind: Kind;
  path: string;
  roles: Record<"read" | "write" | "delete", Role>;
  schemas: { create: z.ZodType<New>; update: z.ZodType<Changes>; view: z.ZodType<View> };
  /** Both throw an `ApiError` for what the schema could not know. */
  create(body: New, caller: Caller): Content<Kind> | Promise<Content<Kind>>;
  update(old: Resource<Kind>, body: Changes, caller: Caller): Content<Kind> | Promise<Content<Kind>>;
}

export const changedMeanwhile = ({ kind, name, revision }: Resource): ApiError =>
  new ApiError(409, "STALE_REVISION", `The ${NOUNS[kind]} "${name}" has been saved since. Read it again first.`, {
    revision,
  });

/** The six routes that every kind of resource has. */
export function resourceRoutes<Kind extends ResourceKind, New, Changes, View>(
  definition: Definition<Kind, New, Changes, View>,
): Route[] {
  const { kind, path, roles, schemas } = definition;
  const noun = NOUNS[kind];
  const one = `${path}/:id` as "/:id";
  const find = ({ db }: Services, { projectId }: Actor, id: string) => requireResource(db, projectId, kind, id);
  const present = ({ id, name, settings, revision, createdAt, updatedAt }: Resource<Kind>) =>
    ({
      id,
      name,
      ...settings,
      revision,
      createdAt: createdAt.toISOString(),
      updatedAt: updatedAt.toISOString(),
    }) as View;

  return [
    route({
      method: "GET",
      path,
      summary: `List ${noun}s, by name`,
      role: roles.read,
      list: true,
      data: schemas.view,
      async handle({ actor }, { db }) {
        const all = [...allOf(await db.resources.catalog(actor.projectId), kind).values()];
        return { data: all.sort((a, b) => a.name.localeCompare(b.name, "en")).map(present), nextCursor: null };
      },
    }),
    route({
      method: "POST",
      path,
      summary: `Create a ${noun}`,
      role: roles.write,
      body: schemas.create,
      data: schemas.view,
      async handle({ actor, body }, services) {
        const content = await definition.create(body, { ...services, actor });
        const created = await services.db.resources.create(actor.projectId, kind, content);
        if (!created) throw new ApiError(409, "CONFLICT", `This project already has a ${noun} "${content.name}".`);
        return { status: 201, data: present(created) };
      },
    }),
    route({
      method: "GET",
      path: one,
      summary: `Read a ${noun}`,
      role: roles.read,
      data: schemas.view,
      handle: async ({ actor, params }, services) => ({ data: present(await find(services, actor, params.id)) }),
    }),
    route({
      method: "PATCH",
      path: one,
      summary: `Change a ${noun}`,
      role: roles.write,
      body: schemas.update,
      data: schemas.view,
      async handle({ actor, params, body }, services) {
        const old = await find(services, actor, params.id);
        const saved = await services.db.resources.update(
          old,
          await definition.update(old, body, { ...services, actor }),
        );
        if (!saved) throw changedMeanwhile(await find(services, actor, params.id));
        return { data: present(saved) };
      },
    }),
    route({
      method: "DELETE",
      path: one,
      summary: `Delete a ${noun}`,
      role: roles.delete,
      query: deleteQuerySchema,
      data: z.null(),
      async handle({ actor, params, query }, services) {
        const resource = await find(services, actor, params.id);
        if (!query.force) assertUnused(`The ${noun} "${resource.name}"`, await usersOf(services.db, resource));
        await services.db.resources.delete(resource);
        return { data: null };
      },
    }),
    route({
      method: "GET",
      path: `${one}/used-by`,
      summary: `List the flows, tools and connections that use a ${noun}`,
      role: roles.read,
      data: z.array(useSchema),
      handle: async ({ actor, params }, services) => ({
        data: await usersOf(services.db, await find(services, actor, params.id)),
      }),
    }),
  ];
}

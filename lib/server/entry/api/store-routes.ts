import { jsonEqual } from "@/lib/flow/json";
import { ApiError } from "@/lib/sdk";
import { storeChangeSchema, storedValueSchema, storeQuerySchema } from "@/lib/sdk/store";
import { requireFlow } from "../../project/flows/find-flow";
import { route } from "./route";

// An editor's test runs read the store anyway. A viewer is given nothing but what runs show.
export const storeRoutes = [
  route({
    method: "GET",
    path: "/flows/:id/store",
    summary: "List the values in a flow's store, by key",
    role: "editor",
    query: storeQuerySchema,
    list: true,
    data: storedValueSchema,
    async handle({ actor, params, query }, { db, shown }) {
      const { id } = await requireFlow(db, actor.projectId, params.id);
      const [{ data, nextCursor }, masks] = await Promise.all([db.values.list(id, query), shown.masks(actor)]);
      return { data: data.map(({ key, value }) => ({ key, value: masks.value(value) })), nextCursor };
    },
  }),
  route({
    method: "PUT",
    path: "/flows/:id/store",
    summary: "Set or delete one value in a flow's store",
    role: "editor",
    body: storeChangeSchema,
    data: storedValueSchema,
    async handle({ actor, params, body: { key, value, expected } }, { db, shown }) {
      const { id } = await requireFlow(db, actor.projectId, params.id);
      const masks = await shown.masks(actor);
      await db.values.change(id, key, (old) => {
        if (expected === undefined || jsonEqual(masks.value(old), expected)) return { value, answer: null };
        const fault = expected === null ? "already has a value" : "has changed since you read it";
        throw new ApiError(409, "CONFLICT", `"${key}" ${fault}, so nothing was saved.`);
      });
      await db.values.flush();
      return { data: { key, value } };
    },
  }),
];

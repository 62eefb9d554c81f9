import { jsonSchema } from "@/lib/flow/schema";
import { STYLES, styleConflict } from "@/lib/script/styles";
import { ApiError, type ScriptSettings } from "@/lib/sdk";
import {
  newScriptSchema,
  SCRIPT_DEFAULTS,
  scriptChangesSchema,
  scriptSchema,
  scriptTestSchema,
} from "@/lib/sdk/scripts";
import { oversizedCodeMessage } from "@/lib/steps/code/check";
import { requireResource } from "../../project/resources/find-resource";
import type { Content } from "../../db/resource";
import { scriptFlow } from "../../project/tools/tool-flow";
import { tryOut } from "../../runs/try-out";
import { changedMeanwhile, resourceRoutes, type Caller } from "./resource-routes";
import { route } from "./route";

/** As in a step, too large a limit is clamped. */
function scriptOf({ name, ...script }: ScriptSettings, { settings: { limits } }: Caller): Content<"script"> {
  const oversized = oversizedCodeMessage(script.code, limits);
  if (oversized) throw new ApiError(413, "TOO_LARGE", oversized);
  const conflict = styleConflict(script.style, script.language);
  if (conflict) throw new ApiError(400, "BAD_REQUEST", conflict);
  const { time, memoryMb } = STYLES[script.style];
  const max_cpu_ms = Math.min(script.max_cpu_ms, time.capMs);
  return { name, settings: { ...script, max_cpu_ms, max_memory_mb: Math.min(script.max_memory_mb, memoryMb.cap) } };
}

export const scriptRoutes = [
  ...resourceRoutes({
    kind: "script",
    path: "/automate/scripts",
    roles: { read: "viewer", write: "editor", delete: "editor" },
    schemas: { create: newScriptSchema, update: scriptChangesSchema, view: scriptSchema },
    create: (body, caller) => scriptOf({ ...SCRIPT_DEFAULTS, ...body }, caller),
    update(old, { revision = old.revision, ...changes }, caller) {
      if (revision !== old.revision) throw changedMeanwhile(old);
      return scriptOf({ name: old.name, ...old.settings, ...changes }, caller);
    },
  }),
  route({
    method: "POST",
    path: "/automate/scripts/:id/test",
    summary: "Run a saved script, with the request's body as its input",
    role: "editor",
    body: jsonSchema,
    data: scriptTestSchema,
    async handle({ actor, params, body }, services) {
      const { id, name } = await requireResource(services.db, actor.projectId, "script", params.id);
      return { data: await tryOut(services, actor, scriptFlow(name, id), body) };
    },
  }),
];

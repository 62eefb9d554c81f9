import { loadFlow } from "@/lib/engine/load-flow";
import { InvalidFlowError, validateFlow } from "@/lib/engine/validate";
import { syntaxProblems } from "@/lib/engine/validate-syntax";
import { jsonSchema } from "@/lib/flow/schema";
import { toolFunctionName } from "@/lib/script/tool-name";
import { ApiError, type ToolAction } from "@/lib/sdk";
import { scriptTestSchema } from "@/lib/sdk/scripts";
import { newToolSchema, toolActionSchema, toolChangesSchema, toolSchema } from "@/lib/sdk/tools";
import { requireFlow } from "../../project/flows/find-flow";
import { requireResource } from "../../project/resources/find-resource";
import { liveLibrary } from "../../project/resources/library";
import { oneStepFlow } from "../../project/tools/tool-flow";
import { toolNameFault } from "../../project/tools/tool-names";
import { tryOut } from "../../runs/try-out";
import { resourceRoutes, type Caller } from "./resource-routes";
import { route } from "./route";

const TARGET_FIELDS = { script: "scriptId", http: "config", flow: "flowId" };

async function assertUsable(action: ToolAction, { db, settings, executor, access, actor }: Caller): Promise<void> {
  const { projectId } = actor;
  if (action.type === "script") await requireResource(db, projectId, "script", action.scriptId);
  else if (action.type === "flow") await requireFlow(db, projectId, action.flowId);
  else {
    const flow = loadFlow(oneStepFlow("Tool", "http", action.config), settings.limits);
    const { errors, warnings } = validateFlow(flow);
    const unparsed = await syntaxProblems(flow, executor.parserFor(access.userOf(actor)));
    const faults = [...errors, ...unparsed, ...warnings.filter(({ code }) => code === "UNKNOWN_FIELD")];
    if (faults.length > 0) throw new InvalidFlowError(faults);
  }
}

async function assertCallable(name: string, { db, actor }: Caller): Promise<void> {
  const fault = toolNameFault(name);
  if (fault) throw new ApiError(400, "BAD_REQUEST", fault);
  const called = toolFunctionName(name);
  const { tool: tools } = await db.resources.catalog(actor.projectId);
  const twin = [...tools.keys()].find((other) => other !== name && toolFunctionName(other) === called);
  if (twin)
    throw new ApiError(409, "CONFLICT", `Scripts already call the tool "${twin}" as ${called}. Choose another name.`);
}

export const toolRoutes = [
  ...resourceRoutes({
    kind: "tool",
    path: "/tools",
    roles: { read: "viewer", write: "editor", delete: "editor" },
    schemas: { create: newToolSchema, update: toolChangesSchema, view: toolSchema },
    async create({ name, ...settings }, caller) {
      await assertCallable(name, caller);
      await assertUsable(settings, caller);
      return { name, settings };
    },
    async update({ name, settings }, changes, caller) {
      const { type = settings.type } = changes;
      const { description, parameters, exposed, ...given } = { ...settings, ...changes };
      const isLeft = (field: string) =>
        type !== settings.type && field === TARGET_FIELDS[settings.type] && !(field in changes);
      const { data: action } = toolActionSchema.safeParse(
        Object.fromEntries(Object.entries(given).filter(([field]) => !isLeft(field))),
      );
      if (!action)
        throw new ApiError(
          400,
          "BAD_REQUEST",
          `A tool of the type "${type}" needs ${TARGET_FIELDS[type]}, and no other target.`,
        );
      await assertUsable(action, caller);
      return {
        name,
        settings: { ...action, description, ...(parameters && { parameters }), ...(exposed && { exposed }) },
      };
    },
  }),
  route({
    method: "POST",
    path: "/tools/:id/test",
    summary: "Call a tool, with the request's body as its argument",
    role: "editor",
    body: jsonSchema,
    data: scriptTestSchema,
    async handle({ actor, params, body }, services) {
      const { name } = await requireResource(services.db, actor.projectId, "tool", params.id);
      const flow = (await liveLibrary(services.db, actor.projectId).tool(name))?.content;
      if (!flow) throw new ApiError(409, "CONFLICT", `The flow that the tool "${name}" runs has been deleted.`);
      return { data: await tryOut(services, actor, flow, body) };
    },
  }),
];

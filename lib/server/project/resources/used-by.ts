import { personOf } from "@/lib/flow/run-as";
import { configsOf, reachOf } from "@/lib/engine/reach";
import { allSteps } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import { ApiError, type Use } from "@/lib/sdk";
import type { Database } from "../../db";
import { frozenLibrary, liveLibrary, type Entry, type Library } from "./library";
import { needsOf, type Need } from "./needs";
import { scriptFlow } from "../tools/tool-flow";
import type { Resource } from "../../db/resource";

const MAX_NAMED = 10;

const inlineCodeOf = (flow: Flow | null) =>
  (flow ? allSteps(flow) : []).flatMap(({ step }) => configsOf(step).map(({ code }) => String(code ?? "")));

function codeOf({ entry }: Need): string[] {
  if (entry?.kind === "script") return [(entry as Entry<"script">).content.code];
  return entry ? inlineCodeOf((entry as Entry<"tool">).content) : [];
}

/** A script that may touch every collection lists none, so its code is searched for the name in quotes. */
const mentions = (code: string, name: string) =>
  code.includes("collections") && ['"', "'", "`"].some((quote) => code.includes(quote + name + quote));

/** The flows, by their drafts or their published versions, and the saved scripts, tools and connections that use a resource. */
export async function usersOf(db: Database, { projectId, kind, handle }: Resource): Promise<Use[]> {
  const catalog = await db.resources.catalog(projectId);
  const live = liveLibrary(db, projectId);
  const connections = [...catalog.connection.values()].filter(
    ({ settings }) => kind === "secret" && settings.secrets.includes(handle),
  );
  const isIt = (need: Need) =>
    (need.kind === kind && need.handle === handle) ||
    (need.kind === "connection" && connections.some(({ name }) => name === need.handle));

  async function uses(flow: Flow | null | undefined, library: Library): Promise<boolean> {
    if (!flow) return false;
    const needs = await needsOf(flow, library);
    if (needs.some(isIt)) return true;
    return (
      kind === "collection" && [...inlineCodeOf(flow), ...needs.flatMap(codeOf)].some((code) => mentions(code, handle))
    );
  }

  const users: Use[] = [];
  for (const { id, name } of await db.flows.names(projectId)) {
    const published = await db.versions.published(projectId, id);
    const isLiveUser =
      published && (await uses(published.flow, frozenLibrary(await db.versions.frozen(id, published.number))));
    const keepsCopy = isLiveUser && (kind === "script" || kind === "tool");
    if (isLiveUser || (await uses((await db.flows.draft(projectId, id))?.flow, live)))
      users.push({ kind: "flow", id, name, ...(keepsCopy && { keepsCopy }) });
  }
  for (const { id, name } of catalog.tool.values()) {
    const isItself = kind === "tool" && name === handle;
    if (!isItself && (await uses((await live.tool(name))?.content, live))) users.push({ kind: "tool", id, name });
  }
  for (const { id, name } of catalog.script.values()) {
    const isItself = kind === "script" && id === handle;
    if (!isItself && (await uses(scriptFlow(name, id), live))) users.push({ kind: "script", id, name });
  }
  const { models } = await db.integrations.find(projectId);
  if (kind === "connection" && models?.connection === handle)
    users.push({ kind: "integration", id: "models", name: "Models" });
  return [...users, ...connections.map(({ id, name }): Use => ({ kind: "connection", id, name }))];
}

/** The other flows whose draft or live version calls this one or has it as its failure flow, and the tools that run it. */
export async function usersOfFlow(db: Database, projectId: string, flowId: string): Promise<Use[]> {
  const users: Use[] = [];
  for (const { id, name } of await db.flows.mentioning(projectId, flowId)) {
    const both = [await db.flows.draft(projectId, id), await db.versions.published(projectId, id)];
    if (
      id !== flowId &&
      both.some((one) => one && (one.flow.onFailure === flowId || reachOf(one.flow).has(`flow ${flowId}`)))
    )
      users.push({ kind: "flow", id, name });
  }
  for (const { id, name, settings } of (await db.resources.catalog(projectId)).tool.values())
    if (settings.type === "flow" && settings.flowId === flowId) users.push({ kind: "tool", id, name });
  return users;
}

/** The published flows whose runs act as this person. */
export async function flowsRunningAs(db: Database, projectId: string, userId: string): Promise<Use[]> {
  const theirs = (await db.versions.publishedIn(projectId)).filter(
    ({ flow, publisherId }) => personOf(flow, publisherId) === userId,
  );
  const ids = new Set(theirs.map(({ flowId }) => flowId));
  return (await db.flows.names(projectId)).flatMap((flow): Use[] =>
    ids.has(flow.id) ? [{ kind: "flow", ...flow }] : [],
  );
}

/** Throws a 409 that names the users, if there are any. `what` opens the message. */
export function assertUnused(what: string, usedBy: Use[]): void {
  if (usedBy.length === 0) return;
  const named = usedBy.slice(0, MAX_NAMED).map(({ kind, name }) => `the ${kind} "${name}"`);
  const list = new Intl.ListFormat("en-GB").format(
    usedBy.length > MAX_NAMED ? [...named, `${usedBy.length - MAX_NAMED} more`] : named,
  );
  throw new ApiError(409, "IN_USE", `${what} is used by ${list}.`, { usedBy });
}

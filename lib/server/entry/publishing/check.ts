import type { Flow } from "@/lib/flow/schema";
import type { Actor } from "../../base/actor";
import type { Database } from "../../db";
import type { Access } from "../../project/auth/access";
import { checkFlow } from "../../project/flows/check-flow";
import { liveLibrary } from "../../project/resources/library";
import type { Executor } from "../../runs/executor";

export interface CheckParts {
  db: Database;
  access: Access;
  executor: Executor;
}

/** All that Publish would say of a flow. Its code is parsed in the caller's runners. */
export const checkFor = (
  { db, access, executor }: CheckParts,
  actor: Actor,
  flow: Flow,
  library = liveLibrary(db, actor.projectId),
) => checkFlow({ db, projectId: actor.projectId, library, parse: executor.parserFor(access.userOf(actor)) }, flow);

import { assertUnused, toolsThatRun } from "../../project/resources/used-by";
import type { Services } from "../services";

export async function deleteFlow({ db, publisher, runs }: Services, projectId: string, id: string): Promise<void> {
  assertUnused("This flow", await toolsThatRun(db, projectId, id));
  await publisher.unpublish(projectId, id);
  await runs.cancelOfFlow(id);
  await db.runs.deleteOfFlow(projectId, id);
  await db.flows.delete(projectId, id);
}

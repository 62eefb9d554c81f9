import { requireFlow } from "../../project/flows/find-flow";
import { assertUnused, usersOfFlow } from "../../project/resources/used-by";
import type { Services } from "../services";

export async function deleteFlow(
  { db, publisher, runs }: Services,
  projectId: string,
  id: string,
  force: boolean,
): Promise<void> {
  const { name } = await requireFlow(db, projectId, id);
  if (!force) assertUnused(`The flow "${name}"`, await usersOfFlow(db, projectId, id));
  await publisher.unpublish(projectId, id);
  await runs.cancelOfFlow(id);
  await db.runs.deleteOfFlow(projectId, id);
  await db.flows.delete(projectId, id);
}

import { ApiError } from "@/lib/sdk";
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
  const waiting = force ? 0 : await db.wakes.count(projectId, id);
  if (waiting > 0) {
    const runs = waiting === 1 ? "1 run that is" : `${waiting} runs that are`;
    throw new ApiError(409, "IN_USE", `The flow "${name}" has ${runs} waiting, and would be lost.`, { usedBy: [] });
  }
  await publisher.unpublish(projectId, id);
  await runs.cancelOfFlow(projectId, id);
  await db.runs.deleteOfFlow(projectId, id);
  await db.flows.delete(projectId, id);
  await db.files.sweep();
}

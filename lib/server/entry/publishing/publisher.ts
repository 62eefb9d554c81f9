import { InvalidFlowError } from "@/lib/engine/problem";
import type { Flow } from "@/lib/flow/schema";
import { isPageType, ApiError, type Publish } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import type { Draft, FlowRow, FrozenRow } from "../../db";
import { saveDraft, staleRevision } from "../../project/flows/edit-flow";
import { requireDraft, requireFlow, requireVersion } from "../../project/flows/find-flow";
import { freeze } from "../../project/resources/freeze";
import { frozenLibrary } from "../../project/resources/library";
import { runTests, testInfo } from "../../runs/replay/flow-tests";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { nextRunOf } from "../schedules/schedules";
import type { Webhooks } from "../webhooks/webhooks";
import { checkFor, type CheckParts } from "./check";
import { PUBLISHED } from "./triggers";

function assertMayRunAs({ role }: Actor, { runAs }: Flow): void {
  if (typeof runAs === "object" && role !== "owner")
    throw new ApiError(403, "FORBIDDEN", "Only an owner can publish a flow that runs as a chosen person.");
}

const withoutRunAs = ({ runAs, ...flow }: Flow): Flow => flow;

export function createPublisher(parts: CheckParts, webhooks: Webhooks) {
  const { db, access, executor } = parts;

  /** One change at a time, so that two flows cannot both find a path free. Checks and tests are slow, and come before. */
  const inTurn = <Result>(flowId: string, change: () => Promise<Result>) =>
    db.exclusively(PUBLISHED, async () => {
      const result = await change();
      await db.changes.announce(PUBLISHED, flowId);
      return result;
    });

  async function assertPublishable(actor: Actor, flow: Flow, frozen: FrozenRow[]): Promise<void> {
    assertMayRunAs(actor, flow);
    const { errors } = await checkFor(parts, actor, flow, frozenLibrary(frozen));
    if (errors.length > 0) throw new InvalidFlowError(errors);
  }

  async function assertTestsPass(actor: Actor, { id, flow }: Draft): Promise<void> {
    const results = await runTests({ executor, info: testInfo(access.userOf(actor), id) }, flow);
    const failed = results.filter(({ verdict }) => verdict !== "same");
    if (failed.length === 0) return;
    const causes = failed.slice(0, 5).map(({ name, findings }) => `"${name}": ${findings[0]?.message}`);
    throw new ApiError(409, "TESTS_FAILED", `${failed.length} of ${results.length} tests failed. ${causes.join(" ")}`);
  }

  /** Whoever makes a version live is its publisher, so nobody can bring code back with another's rights. */
  function goingLive({ userId, token }: Actor, row: FlowRow, flow: Flow) {
    const trigger = triggerConfigOf(flow).type;
    return {
      trigger,
      publisherId: userId,
      publisherCap: token?.role ?? null,
      webhookPath: trigger === "webhook" || isPageType(trigger) ? webhooks.freePathOf({ ...row, flow }) : null,
      nextRunAt: trigger === "schedule" ? nextRunOf(flow) : null,
    };
  }

  return {
    async publish(actor: Actor, flowId: string, { revision, note = "", skipTests }: Publish) {
      const draft = await requireDraft(db, actor.projectId, flowId);
      if (revision !== undefined && revision !== draft.revision) throw staleRevision(revision, draft);
      const frozen = await freeze(db, draft);
      await assertPublishable(actor, draft.flow, frozen);
      if (!skipTests) await assertTestsPass(actor, draft);
      return inTurn(flowId, async () => {
        const row = await requireFlow(db, actor.projectId, flowId);
        if (row.revision !== draft.revision) throw staleRevision(draft.revision, row);
        return db.versions.publish(row, { flow: draft.flow, note, frozen }, goingLive(actor, row, draft.flow));
      });
    },

    /** Triggers run an earlier version again, with the scripts and tools that it froze. The draft stays as it is. */
    async makeLive(actor: Actor, flowId: string, version: string) {
      const { flow, number } = await requireVersion(db, await requireFlow(db, actor.projectId, flowId), version);
      await assertPublishable(actor, flow, await db.versions.frozen(flowId, number));
      return inTurn(flowId, async () => {
        const row = await requireFlow(db, actor.projectId, flowId);
        return db.versions.makeLive(row, number, goingLive(actor, row, flow));
      });
    },

    /** What is live runs as the caller from now on. None of the draft's edits goes live with it. */
    takeOver: (actor: Actor, flowId: string) =>
      inTurn(flowId, async () => {
        const draft = await requireDraft(db, actor.projectId, flowId);
        const live = await db.versions.published(actor.projectId, flowId);
        if (!live) throw new ApiError(409, "CONFLICT", "This flow is not published.");
        const { runAs } = live.flow;
        if (runAs === "public") throw new ApiError(409, "CONFLICT", "This flow runs as the public, not as a person.");
        assertMayRunAs(actor, live.flow);
        const facts = goingLive(actor, draft, live.flow);
        if (typeof runAs !== "object") return db.versions.makeLive(draft, live.number, facts);

        // The person is named in the flow, and a version's flow never changes.
        if (typeof draft.flow.runAs === "object" && draft.flow.runAs.userId === runAs.userId)
          await saveDraft(db, actor.projectId, flowId, withoutRunAs(draft.flow), draft.revision);
        const frozen = await db.versions.frozen(flowId, live.number);
        const note = `Version ${live.number}, taken over to run as its publisher`;
        return db.versions.publish(draft, { flow: withoutRunAs(live.flow), note, frozen }, facts);
      }),

    unpublish: (projectId: string, flowId: string) =>
      inTurn(flowId, async () => {
        await requireFlow(db, projectId, flowId);
        await db.versions.unpublish(projectId, flowId);
      }),
  };
}

export type Publisher = ReturnType<typeof createPublisher>;

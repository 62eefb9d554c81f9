// Replays a run from the history twice, on the live version and on the draft, so that only the edit tells them apart.
import { allSteps, ancestorKeys, findStep } from "@/lib/flow/graph";
import { jsonEqual, valueAt, type JsonObject } from "@/lib/flow/json";
import type { JsonChange } from "@/lib/flow/json-changes";
import type { Flow, Recording } from "@/lib/flow/schema";
import type { RunDetail, RunSummary } from "@/lib/sdk";
import type { Comparison, Finding } from "@/lib/sdk/replay";
import { triggerConfigOf } from "@/lib/steps/trigger";
import type { Actor } from "../../base/actor";
import type { Settings } from "../../base/settings";
import type { Database } from "../../db";
import type { Access } from "../../project/auth/access";
import { frozenCodeOf } from "../../project/resources/freeze";
import type { Executor } from "../executor";
import { hasLostCredentials, LOST_CREDENTIALS } from "../lost-credentials";
import type { Shown } from "../shown";
import { behaviourOf, requestsOf, type Behaviour } from "./behaviour";
import { compare, isIncomplete } from "./compare";
import { withGapsFilled } from "./detail";
import { differences } from "./differences";
import { play } from "./play";
import { withReadingsOf } from "./readings";
import { followRenames } from "./renames";
import { ctxFor } from "./settings";

/** A run that was cancelled, or that the server cut short, has no ending to compare with. */
export const isReplayable = ({ mode, status, error }: RunSummary): boolean =>
  mode === "flow" && (status === "succeeded" || (status === "failed" && Boolean(error?.step)));

export interface Parts {
  db: Database;
  access: Access;
  executor: Executor;
  settings: Settings;
  shown: Shown;
}

export async function recordedBehaviour({ db, settings }: Parts, { projectId }: Actor, run: RunDetail) {
  return behaviourOf(run, settings.limits, await db.runs.findCalls(projectId, run.id));
}

/** Only a version freezes its saved scripts, so a replay of any other run has the edits made to them since. */
export const mayHaveBeenEdited = ({ version, flow }: RunDetail) =>
  version === null && allSteps(flow).some(({ step }) => step.config.scriptId != null);

export async function liveVersionOf(db: Database, projectId: string, flowId: string) {
  const live = await db.versions.published(projectId, flowId);
  if (!live) return undefined;
  const frozen = await frozenCodeOf(db, projectId, flowId, live.number);
  return { flow: live.flow, number: live.number, edited: frozen.filter(({ original }) => original !== "same") };
}

interface Replay {
  run: RunDetail;
  draft: Flow;
  live: Awaited<ReturnType<typeof liveVersionOf>>;
  signal: AbortSignal;
}

/** The draft gets the call as it came, with its credentials. What differs is masked. */
export async function replayRun(parts: Parts, actor: Actor, replay: Replay): Promise<Comparison> {
  const withheld = await parts.shown.withheldReason(actor, replay.run.id);
  if (withheld) return { verdict: "incomplete", findings: [said(withheld)], ignored: [] };
  if (await hasLostCredentials(parts.db, actor.projectId, replay.run))
    return { verdict: "incomplete", findings: [said(LOST_CREDENTIALS)], ignored: [] };
  const masks = await parts.shown.masks(actor, replay.run.ctx);
  const { findings, ...comparison } = await compareWithDraft(parts, actor, replay);
  const maskChange = ({ path, ...sides }: JsonChange) => ({ path, ...masks.value(sides as JsonObject) });
  return {
    ...comparison,
    findings: findings.map((one) => ({
      ...one,
      message: masks.message(one.message),
      changes: one.changes.map(maskChange),
    })),
  };
}

const said = (message: string): Finding => ({ about: "output", message, changes: [] });

const NOT_RECORDED = "The run did not record all of its times and random values, which may be what differs.";

/** What changes though every step gives and sends the same. */
function unseenChange(old: Flow, draft: Flow, { error, recording }: Behaviour): string | undefined {
  if (error && old.onFailure !== draft.onFailure) return "This failure would be handled by another flow, or by none.";
  const senders = new Set(requestsOf(recording).keys());
  const sendersBefore = (flow: Flow, key: string) =>
    [...ancestorKeys(findStep(flow, key)?.graph ?? flow, key)].filter((other) => other !== key && senders.has(other));
  for (const key of senders) {
    const earlier = new Set(sendersBefore(draft, key));
    const overtaken = sendersBefore(old, key).find((other) => !earlier.has(other));
    if (overtaken) return `${key} would no longer wait for ${overtaken}.`;
  }
  return undefined;
}

/** Why two replays that agree do not show that the run would stay the same. */
function blindSpot({ run, draft, live }: Replay, real: Behaviour, after: Behaviour): string | undefined {
  for (const { kind, id, name } of live?.edited ?? []) {
    const isStoodInFor = Object.entries(after.recording).some(([key, exchanges]) =>
      exchanges.some(({ sent, calls = [] }) =>
        kind === "tool"
          ? calls.some(({ method, args }) => method === "tool.call" && valueAt(args, ["name"]) === name)
          : sent !== undefined && findStep(draft, key)?.step.config.scriptId === id,
      ),
    );
    if (isStoodInFor) return `The ${kind} "${name}" has changed since it was published, and a replay does not run it.`;
  }
  if (run.source === "webhook" && triggerConfigOf(draft).rawBody && run.ctx.event?.rawBody === undefined)
    return "The flow takes the raw body, and this run did not keep it.";
  const courseOf = ({ results, error }: Behaviour) => [error?.step ?? null, ...[...results.keys()].sort()];
  if ((!live || live.number === run.version) && !jsonEqual(courseOf(real), courseOf(after)))
    return "Even unedited, the flow takes another course than this run did.";
  return undefined;
}

async function compareWithDraft(parts: Parts, actor: Actor, replay: Replay): Promise<Comparison> {
  const { run, draft, live, signal } = replay;
  const { id: runId, flowId, createdAt: startedAt } = run;
  const environment = run.source === "manual" ? "test" : "production";
  const info = { runId, flowId, environment, startedAt, user: parts.access.userOf(actor) } as const;
  const improvisation = { atMs: Date.parse(startedAt), seed: runId };
  const real = await recordedBehaviour(parts, actor, run);
  const playOn = (flow: Flow, version: number | null, readings: Recording = {}) => {
    const stage = { executor: parts.executor, info: { ...info, version }, improvisation, signal };
    const recording = withReadingsOf(readings, followRenames(run.flow, flow)(real).recording);
    return play(stage, flow, ctxFor(flow, run.flow, run.ctx), recording);
  };
  const old = live ?? { flow: run.flow, number: run.version };
  const first = followRenames(old.flow, draft)(await playOn(old.flow, old.number));
  // What the run did not record is made up once, and both get the same.
  const after = await playOn(draft, null, first.isInexact ? first.recording : {});
  const asItRan = followRenames(run.flow, draft)(real);
  const usesRun = !live && (mayHaveBeenEdited(run) || isIncomplete(first));
  const before = usesRun
    ? { ...asItRan, recording: withGapsFilled(after.inFull(asItRan.recording), after.recording) }
    : first;
  if (isIncomplete(before) && !isIncomplete(after)) {
    const message = `The live version does more at ${before.error?.step} than the draft. ${before.error?.message}`;
    return { verdict: "changed", findings: [said(message)], ignored: [] };
  }
  const keys = allSteps(draft).map(({ step }) => step.key);
  const shared = new Set(keys.filter((key) => findStep(old.flow, key) || before.results.has(key)));
  const comparison = compare({ before, after, flow: draft }, differences(before, after, shared, !usesRun));
  if (usesRun && first.isInexact && comparison.verdict === "changed")
    return { ...comparison, verdict: "incomplete", findings: [said(NOT_RECORDED), ...comparison.findings] };
  if (comparison.verdict !== "same") return comparison;
  const change = unseenChange(old.flow, draft, after);
  const message = change ?? blindSpot(replay, asItRan, first);
  return message
    ? { ...comparison, verdict: change ? "changed" : "incomplete", findings: [said(message)] }
    : comparison;
}

import type { z } from "zod";
import type { Page, RunSummary } from "@/lib/sdk";
import type { runListQuerySchema } from "@/lib/sdk/runs";
import type { Actor } from "../../base/actor";
import type { Database } from "../../db";
import { pageOf } from "../../db/page";
import type { Shown } from "../shown";
import type { Indexer } from "./indexer";
import { phrasesOf } from "./words";

const CATCH_UP_MS = { search: 3000, lines: 100 };
/** A search stops at this many matches that its caller may not read. */
const MAX_WITHHELD = 2000;

interface Parts {
  db: Database;
  shown: Shown;
  indexer: Indexer;
}

type Query = z.output<typeof runListQuerySchema>;

/** A run whose data is withheld leaves no trace, in the cursor either: that it matches would tell what it holds. */
async function find({ db, shown, indexer }: Parts, actor: Actor, text: string, query: Omit<Query, "search">) {
  const phrases = phrasesOf(text);
  // A secret may be younger than the runs that hold it.
  if (phrases.length === 0 || (await shown.masks(actor)).value(text) !== text) return { data: [], nextCursor: null };
  await indexer.catchUp(CATCH_UP_MS.search);
  const ids: string[] = [];
  const limit = query.limit + 1;
  for (let { cursor } = query, withheld = 0; ids.length < limit && withheld < MAX_WITHHELD;) {
    const found = await db.runs.search.find(actor.projectId, { ...query, phrases, limit, cursor });
    for (const id of found) {
      if (await shown.withheldReason(actor, id)) withheld++;
      else ids.push(id);
    }
    if (found.length < limit) break;
    cursor = found.at(-1);
  }
  const { data, nextCursor } = pageOf(ids, query.limit, (id) => id);
  return { data: await db.runs.summaries(actor.projectId, data), nextCursor };
}

/** A page of runs as this caller may see them, each with a line of its input. */
export async function listRuns(parts: Parts, actor: Actor, { search, ...query }: Query): Promise<Page<RunSummary>> {
  const { db, shown, indexer } = parts;
  const page = await (search ? find(parts, actor, search, query) : db.runs.list(actor.projectId, query));
  const ids = page.data.map(({ id }) => id);
  let lines = await db.runs.search.lines(ids);
  if (lines.size < ids.length) {
    await indexer.catchUp(CATCH_UP_MS.lines, ids);
    lines = await db.runs.search.lines(ids);
  }
  const data: RunSummary[] = [];
  for (const run of page.data) {
    const summary = await shown.summary(actor, { ...run, inputLine: lines.get(run.id) || undefined });
    data.push(await shown.withWaits(actor, summary, 1));
  }
  return { ...page, data };
}

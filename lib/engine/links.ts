import { bodyOf, findStep } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import { standInLink, type LinkTo } from "@/lib/flow/links";
import type { Graph } from "@/lib/flow/schema";
import { findKind } from "@/lib/steps";

const linkedKeys = cached(({ steps }: Graph) => steps.flatMap(({ key, kind }) => (findKind(kind)?.hasLink ? key : [])));

/** The links that a graph's steps can name: those around it, and its own in these passes. Most flows have none. */
export function linksIn(
  graph: Graph,
  passes: readonly number[],
  outer?: JsonObject,
  linkTo: LinkTo = standInLink,
): JsonObject | undefined {
  const keys = linkedKeys(graph);
  if (keys.length === 0) return outer;
  return { ...outer, ...Object.fromEntries(keys.map((key) => [key, linkTo({ key, passes })])) };
}

/** For a step that is tested out of its loops. */
export const linksAround = (flow: Graph, key: string, linkTo?: LinkTo): JsonObject | undefined =>
  (findStep(flow, key)?.loops ?? []).reduce(
    (outer, loop) => linksIn(bodyOf(loop) as Graph, [], outer, linkTo),
    linksIn(flow, [], undefined, linkTo),
  );

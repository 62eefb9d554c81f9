import type { Json, Path } from "@/lib/flow/json";
import { childKeys, childOf, isContainer, type Container, type Key } from "./values";

export const MAX_MATCHES = 1000;
const VALUES_PER_SLICE = 4000;

/** The children that lead to a match. A child with an empty branch is itself the match, and is shown whole. */
export type Branches = Map<Key, Branches>;

export interface Found {
  branches: Branches;
  count: number;
}

export const patternFor = (query: string): RegExp => new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

function addPath(branches: Branches, path: Path) {
  for (const key of path) {
    const next = branches.get(key) ?? new Map();
    branches.set(key, next);
    branches = next;
  }
}

export function branchesTo(paths: readonly Path[]): Branches {
  const branches: Branches = new Map();
  for (const path of paths) addPath(branches, path);
  return branches;
}

/** Looks in keys and values. It pauses often, so that its caller can give the page a turn. */
export function* search(root: Container, query: string): Generator<void, Found> {
  const pattern = patternFor(query);
  const found: Found = { branches: new Map(), count: 0 };
  const path: Key[] = [];
  let seen = 0;

  const matches = (key: Key, value: Json) =>
    (typeof key === "string" && pattern.test(key)) || (!isContainer(value) && pattern.test(String(value)));

  function* visit(container: Container): Generator<void> {
    for (const key of childKeys(container)) {
      if (found.count === MAX_MATCHES) return;
      if (++seen % VALUES_PER_SLICE === 0) yield;
      const value = childOf(container, key);
      path.push(key);
      if (matches(key, value)) {
        addPath(found.branches, path);
        found.count++;
      } else if (isContainer(value)) yield* visit(value);
      path.pop();
    }
  }

  yield* visit(root);
  return found;
}

/** The children to show, and under each the branches to follow. */
export function* shownChildren(container: Container, branches?: Branches): Generator<[Key, Branches | undefined]> {
  if (!branches) for (const key of childKeys(container)) yield [key, undefined];
  else for (const [key, below] of branches) yield [key, below.size > 0 ? below : undefined];
}

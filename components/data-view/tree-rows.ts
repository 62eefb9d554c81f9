import { isFile } from "@/lib/flow/file";
import type { Json, Path } from "@/lib/flow/json";
import { branchesTo, shownChildren, type Branches } from "./search";
import { childKeys, childOf, isContainer, sizeOf, take, type Container } from "./values";

export const FIRST_PAGE = 100;
const ROWS_OPEN_AT_FIRST = 60;

export interface TreeRow {
  id: string;
  path: Path;
  value: Json;
  /** Absent for a value with nothing inside. */
  isOpen?: boolean;
  /** Set on the row that stands for the children of `path` that are not shown yet. */
  more?: { shown: number; left: number };
}

/** For each container that the person has opened or closed, by id: how many of its children to show. */
export type Opened = ReadonlyMap<string, number>;

export const idOf = (path: Path): string => JSON.stringify(path);

/**
 * Opens about a screenful, outer levels first. Of a long list only the first item opens, to show the shape, and a value
 * that has several names, as a run's input does, opens under the first.
 */
function openAtFirst(root: Container, maxDepth: number): Set<string> {
  const open = new Set<string>();
  const queue: [Container, Path][] = [[root, []]];
  const seen = new Set<Container>();
  let room = ROWS_OPEN_AT_FIRST;
  for (const [container, path] of queue) {
    const size = sizeOf(container);
    if (path.length > maxDepth) break;
    if (path.length > 0 && (size > room || isFile(container) || seen.has(container))) continue;
    seen.add(container);
    if (path.length > 0) room -= size;
    open.add(idOf(path));
    for (const key of take(childKeys(container), Array.isArray(container) && size > 3 ? 1 : FIRST_PAGE)) {
      const child = childOf(container, key);
      if (isContainer(child)) queue.push([child, [...path, key]]);
    }
  }
  return open;
}

/** The way to each of the `revealed` paths is open, and has its rows however far down a list they are. */
export function treeRows(
  root: Container,
  opened: Opened,
  matches?: Branches,
  revealed: readonly Path[] = [],
  openDepth = Infinity,
): TreeRow[] {
  const openByDefault = openAtFirst(root, openDepth);
  const ways = branchesTo(matches ? [] : revealed);
  const rows: TreeRow[] = [];

  function add(value: Json, path: Path, below?: Branches, way?: Branches) {
    const id = idOf(path);
    if (!isContainer(value) || sizeOf(value) === 0) return void rows.push({ id, path, value });
    // A revealed row that only wraps one thing, as an n8n item does, shows that too.
    if (way?.size === 0 && sizeOf(value) === 1) way = branchesTo(take(childKeys(value), 1).map((key) => [key]));
    const shown = opened.get(id) ?? (below || way || openByDefault.has(id) ? FIRST_PAGE : 0);
    rows.push({ id, path, value, isOpen: shown > 0 });
    if (shown > 0) addChildren(value, path, shown, below, way);
  }

  function addChildren(container: Container, parent: Path, limit: number, branches?: Branches, way?: Branches) {
    const page = new Map(take(shownChildren(container, branches), limit));
    for (const [key, below] of page) add(childOf(container, key), [...parent, key], below, way?.get(key));
    const further = [...(way ?? [])].filter(([key]) => !page.has(key) && Object.hasOwn(container, key));
    const left = (branches?.size ?? sizeOf(container)) - limit - further.length;
    if (left > 0) rows.push({ id: `${idOf(parent)}+`, path: parent, value: container, more: { shown: limit, left } });
    for (const [key, below] of further) add(childOf(container, key), [...parent, key], undefined, below);
  }

  addChildren(root, [], opened.get(idOf([])) ?? FIRST_PAGE, matches, ways);
  return rows;
}

// `$("Name")`, `$node` and `$items`.
import type { Item, N8nData, StepData } from "@/lib/script/n8n/data";
import { lacking, refuse } from "./refuse";

const own = <Value>(table: Record<string, Value> | undefined, key: string) =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;

/** Where the script is: its run, that run's first item among all, and the current item within the run. */
export interface Cursor {
  run: number;
  start: number;
  count: number;
  index: number;
}

export function createEarlierSteps(data: N8nData, at: Cursor) {
  // An earlier step's pairing and ports are its own, and would mislead if the script returned the item.
  const parts = new Map<StepData, Map<string, Item[]>>();
  for (const step of Object.values(data.steps ?? {})) {
    const { ports, runs } = step.about ?? {};
    const lists = new Map<string, Item[]>();
    for (const item of step.items ?? []) {
      const part = `${item.run ?? 0} ${item.port ?? ports?.[0]}`;
      if ((ports || runs) && !lists.get(part)?.push(item)) lists.set(part, [item]);
      delete item.pairedItem;
      delete item.port;
      delete item.run;
    }
    if (ports || runs) parts.set(step, lists);
  }

  function find(label: string): StepData {
    const step = own(data.steps, label) ?? own(data.steps, own(data.aliases, label) ?? label);
    if (!step) refuse(`The flow has no step named "${label}".`);
    return step.problem ? refuse(step.problem) : step;
  }

  function itemsOf(label: string, branch?: unknown, run?: unknown): readonly Item[] {
    const step = find(label);
    const { ports, branch: leading, runs } = step.about ?? {};
    const lists = parts.get(step);
    if (lists && !(typeof run === "number" && run > 0 && !runs)) {
      const port = typeof branch === "number" ? ports?.[branch] : leading;
      return lists.get(`${typeof run === "number" && run >= 0 ? run : (runs?.[at.run] ?? 0)} ${port}`) ?? [];
    }
    if (branch || (typeof run === "number" && run > 0))
      refuse(`Only the latest output of "${label}" can be read. Leave out the indexes of the branch and the run.`);
    return everyItemOf(label);
  }

  const everyItemOf = (label: string) =>
    find(label).items ?? refuse(`"${label}" has not run before this step. Test $("${label}").isExecuted first.`);

  function matching(label: string, index: unknown): Item {
    const items = everyItemOf(label);
    if (typeof index !== "number" || !(index >= 0 && index < at.count))
      refuse(`There is no item ${index} to match in "${label}": this step has ${at.count}.`);
    return (
      items[items.length === 1 ? 0 : (find(label).origins?.[at.start + index] ?? -1)] ??
      refuse(
        `Item ${index} cannot be traced to one item of "${label}". Set pairedItem on the new items of the steps between, or use first(), last() or all().`,
      )
    );
  }

  const opened = new Map<string, object>();
  function $(name: unknown) {
    const label = String(name);
    if (opened.has(label)) return opened.get(label);
    const step = {
      isExecuted: find(label).items !== undefined,
      all: (branch?: number, run?: number) => itemsOf(label, branch, run),
      first: (branch?: number, run?: number) => itemsOf(label, branch, run)[0],
      last: (branch?: number, run?: number) => itemsOf(label, branch, run).at(-1),
      itemMatching: (index: number) => matching(label, index),
      pairedItem: (index = at.index) => matching(label, index),
      get item() {
        return matching(label, at.index);
      },
    };
    opened.set(label, lacking(step, `$("${label}").`, ["params", "context", "json"]));
    return step;
  }

  /** These go by position, and not by ancestry. */
  const nodesAt = (index: () => number) =>
    new Proxy(
      {},
      {
        has: (_, label) => typeof label === "string" && own(data.steps, label)?.items !== undefined,
        get(_, label) {
          if (typeof label === "symbol") return undefined;
          find(label);
          const item = () =>
            itemsOf(label)[index()] ??
            refuse(`"${label}" has no item at position ${index()}. Use $("${label}").item or $("${label}").first().`);
          const node = {
            get json() {
              return item().json;
            },
            get data() {
              return item().json;
            },
            get binary() {
              return item().binary ?? {};
            },
          };
          return lacking(node, `$node["${label}"].`, ["parameter", "context", "runIndex"]);
        },
      },
    );

  const keyOf = (step: unknown) => find([...opened].find(([, one]) => one === step)?.[0] ?? String(step)).about?.key;

  return { $, itemsOf, nodesAt, keyOf };
}

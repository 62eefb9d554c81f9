import type { FieldNote } from "@/components/data-view";
import type { Path } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { SeenValue } from "@/lib/script/probe";

const standInsOf = cached(({ standIns }: SeenValue) => new Set(standIns?.map((path) => JSON.stringify(path))));

/** What the data view must know of a field of this value. */
export const fieldNote = (value: SeenValue, field: Path): FieldNote => ({
  isCut: value.cut !== undefined,
  isStandIn: (path) => standInsOf(value).has(JSON.stringify([...field, ...path])),
});

import type { Path } from "@/lib/flow/json";

/** Carries a field's path from the root names, as a JSON array. The drop target picks the notation. */
export const PATH_DRAG_TYPE = "application/x-runnel-path";

/** A drag can come from any page or program, so what it carries is checked. */
export function readDraggedPath(transfer: Pick<DataTransfer, "getData"> | null): Path | undefined {
  try {
    const path: unknown = JSON.parse(transfer?.getData(PATH_DRAG_TYPE) ?? "");
    const isKey = (key: unknown) => typeof key === "string" || typeof key === "number";
    return Array.isArray(path) && path.length > 0 && path.every(isKey) ? path : undefined;
  } catch {
    return undefined;
  }
}

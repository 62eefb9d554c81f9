export const HOOKS_PREFIX = "/hooks/";

export const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);

/** `orders`, `/orders/` and `/hooks/orders` all mean the same. A trigger that names no path gets the flow's own. */
export function webhookPathOf(written: string | undefined, hookId: string): string {
  const segments = segmentsOf(`/${written?.trim() ?? ""}`.replace(/^\/+hooks\//, ""));
  return HOOKS_PREFIX + (segments.join("/") || hookId);
}

export const FORMS_PREFIX = "/forms/";

export function formPathOf(written: string | undefined, hookId: string): string {
  const segments = segmentsOf(`/${written?.trim() ?? ""}`.replace(/^\/+forms\//, ""));
  return FORMS_PREFIX + (segments.join("/") || hookId);
}

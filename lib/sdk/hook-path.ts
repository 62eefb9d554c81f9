export const HOOKS_PREFIX = "/hooks/";

export const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);

/** `orders`, `/orders/` and `/hooks/orders` all mean the same. A trigger that names no path gets the flow's own. */
export function webhookPathOf(written: string | undefined, hookId: string): string {
  const segments = segmentsOf(`/${written?.trim() ?? ""}`.replace(/^\/+hooks\//, ""));
  return HOOKS_PREFIX + (segments.join("/") || hookId);
}

/** Where the triggers that are pages stand. */
export const PAGE_PREFIXES = { form: "/forms/", chat: "/chat/" };
export type PageType = keyof typeof PAGE_PREFIXES;

export const isPageType = (type: unknown): type is PageType => type === "form" || type === "chat";

export function pagePathOf(type: PageType, written: string | undefined, hookId: string): string {
  const prefix = PAGE_PREFIXES[type];
  const segments = segmentsOf(`/${written?.trim() ?? ""}`.replace(new RegExp(`^/*${prefix}`), ""));
  return prefix + (segments.join("/") || hookId);
}

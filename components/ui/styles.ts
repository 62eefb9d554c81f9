export const CONTROL =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface text-sm text-fg transition-colors placeholder:text-faint focus-visible:border-accent focus-visible:outline-offset-0 focus-visible:outline-accent/25 disabled:opacity-55 aria-invalid:border-danger aria-invalid:focus-visible:outline-danger/25";

/** The same look, for a box that holds the focused element. */
export const CONTROL_GROUP =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface text-sm transition-colors focus-within:border-accent focus-within:outline-2 focus-within:outline-accent/25";

/** Radix keeps a closed element until its animation ends, and waits for ever for one that has ended already. */
export const FLOATING =
  "z-50 not-data-[state=closed]:animate-appear rounded-lg border bg-raised text-fg shadow-pop outline-none";

export const LIST_ITEM =
  "flex min-h-7 cursor-default items-center gap-2 rounded-[5px] px-2 py-1 text-sm outline-none select-none data-disabled:text-faint data-highlighted:bg-active";

export const TONES = {
  neutral: "bg-active text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
  info: "bg-info-soft text-info",
};
export type Tone = keyof typeof TONES;

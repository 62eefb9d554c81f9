/** The paper of a sticky note. */
export const NOTE_PAPER =
  "size-full rounded-md border border-warning/25 bg-warning-soft px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap text-fg";

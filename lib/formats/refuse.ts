import type { Refusal } from "./job";

/** Marked by a field, since each bundle would have its own copy of a class. */
export function refuse(message: string, reason: Refusal["reason"] = "config"): never {
  throw Object.assign(new Error(message), { refusal: { reason, message } });
}

export const refusalOf = (error: unknown): Refusal | undefined => (error as { refusal?: Refusal } | null)?.refusal;

const SHOWN_LENGTH = 60;

export const quote = (text: string): string =>
  JSON.stringify(text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text);

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

/** Ends a command with a message for the person who typed it, and no stack. */
export class UsageError extends Error {}

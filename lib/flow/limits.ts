export const MEGABYTE = 2 ** 20;

/** Past these sizes Runnel refuses at once. The operator can change each one. */
export interface SizeLimits {
  requestBytes: number;
  responseBytes: number;
  outputBytes: number;
  jsonDepth: number;
  jsonValues: number;
  codeBytes: number;
  steps: number;
  loopItems: number;
}

export type JsonLimits = Pick<SizeLimits, "jsonDepth" | "jsonValues">;

export const DEFAULT_SIZE_LIMITS: SizeLimits = {
  requestBytes: 32 * MEGABYTE,
  responseBytes: 32 * MEGABYTE,
  outputBytes: 32 * MEGABYTE,
  jsonDepth: 256,
  jsonValues: 5_000_000,
  codeBytes: MEGABYTE,
  steps: 1000,
  loopItems: 100_000,
};

/** A size as messages give it, such as "32 MB". */
export const formatBytes = (bytes: number): string =>
  bytes >= MEGABYTE ? `${Number((bytes / MEGABYTE).toFixed(1))} MB` : `${bytes} bytes`;

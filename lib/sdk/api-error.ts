import type { ErrorBody, ErrorCode } from "./common";

export type ErrorDetails = Omit<ErrorBody, "code" | "message">;

/** A refusal by the server, or with the status 0 and the code `UNREACHABLE`, no answer at all. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }
}

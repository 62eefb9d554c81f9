import type { Failure } from "@/lib/flow/failure";
import { failure } from "@/lib/flow/step-error";

/** `deed` completes "This step …". */
export const needsServer = (deed: string, place?: Pick<Failure, "line" | "column">): Failure =>
  failure("needs-server", `This step ${deed}, so it needs a server run.`, place);

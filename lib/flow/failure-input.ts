import type { Failure } from "./failure";
import { failure } from "./step-error";

/** What a failure flow gets as its input. */
export type FailureInput = {
  flowId: string | null;
  flowName: string;
  runId: string;
  /** The run's page in the editor. */
  runUrl: string;
  error: (Failure & { step: string }) | null;
};

/** `address` is the server's own. */
export const failureInputOf = (
  { id, flowId, flowName, error }: Omit<FailureInput, "runId" | "runUrl"> & { id: string },
  address: string,
): FailureInput => ({ flowId, flowName, runId: id, runUrl: `${address.replace(/\/$/, "")}/runs/${id}`, error });

/** A made-up failure of a flow, to write its failure flow against. */
export const sampleFailureInput = ({ id, name }: { id: string; name: string }, address: string): FailureInput =>
  failureInputOf(
    {
      id: "00000000-0000-7000-8000-000000000000",
      flowId: id,
      flowName: name,
      error: { ...failure("exception", "Error: This is a sample failure."), step: "code" },
    },
    address,
  );

import type { RunUser } from "@/lib/engine/options";
import type { Published } from "../db";
import { runUserOf } from "./actor";

/** The identity that a triggered run of this version acts as. */
export const runAsOf = ({ projectId, flow, publisherId }: Published): RunUser =>
  runUserOf(
    flow.runAs === "public"
      ? { projectId, role: "public", userId: null }
      : { projectId, role: "owner", userId: publisherId },
  );

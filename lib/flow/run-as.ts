import type { Flow } from "./schema";

/** The id of the person whom a live version runs as. `null` when it is the public, or the operator published it. */
export const personOf = ({ runAs }: Flow, publisherId: string | null): string | null =>
  runAs === "public" ? null : typeof runAs === "object" ? runAs.userId : publisherId;

/** `role` is that person's, or absent when they have left. Publishing takes an editor, but a viewer may have been chosen. */
export const hasLostRights = ({ runAs }: Flow, role: string | undefined): boolean =>
  role === undefined || (role === "viewer" && typeof runAs !== "object");

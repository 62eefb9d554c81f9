import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { infoQuery } from "./api";
import { roleIncludes, type Role } from "@/lib/sdk/common";

/** The person's role in the project that is open. `undefined` until the server has said. */
export const useRole = (): Role | undefined => useQuery(infoQuery).data?.actor.role;

/** Whether the person has this role or a higher one. It only shapes the page: the server decides. */
export function useHasRole(needed: Role): boolean {
  const role = useRole();
  return role !== undefined && roleIncludes(role, needed);
}

/** Shows what is in it only to those who may write and run flows. */
export const ForEditors = ({ children }: { children: ReactNode }) => (useHasRole("editor") ? children : null);

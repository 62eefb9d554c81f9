import { useMemo } from "react";
import { argumentFields, type ProjectTypes } from "@/lib/editor/completion/project-types";
import { useResources } from "./kinds";

/** The project's tools, collections and connections, for the code editor. */
export function useProjectTypes(): ProjectTypes {
  const { items: tools } = useResources("tools");
  const { items: collections } = useResources("collections");
  const { items: connections } = useResources("connections");
  const { items: scripts } = useResources("scripts", tools?.some(({ type }) => type === "script") ?? false);
  return useMemo(
    () => ({
      collections,
      connections,
      tools: tools?.map((tool) => ({ ...tool, fields: argumentFields(tool, scripts) })),
    }),
    [tools, collections, connections, scripts],
  );
}

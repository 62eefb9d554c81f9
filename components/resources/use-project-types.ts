import { useMemo } from "react";
import { argumentFields, type ProjectTypes } from "@/lib/editor/completion/project-types";
import { useResources } from "./kinds";

/** The project's tools and collections, for the code editor. */
export function useProjectTypes(): ProjectTypes {
  const { items: tools } = useResources("tools");
  const { items: collections } = useResources("collections");
  const { items: scripts } = useResources("scripts", tools?.some(({ type }) => type === "script") ?? false);
  return useMemo(
    () => ({ collections, tools: tools?.map((tool) => ({ ...tool, fields: argumentFields(tool, scripts) })) }),
    [tools, collections, scripts],
  );
}

import { declareTool, type ProjectTypes } from "./project-types";

const FETCH = "fetch(target: string | URL | Request, options?: RequestInit): Promise<Response>;";
const FETCH_DOC = "/** Sends a request, by the step's Network Access. A refused one gets the status 403. */";

/** The `runnel` module as TypeScript sees it. python-module.ts describes the same for Python. */
export const declareModule = (
  tools: readonly string[],
  project: ProjectTypes,
  fetches: string[],
): string => `declare module "runnel" {
  ${[...fetches, FETCH].map((signature) => `${FETCH_DOC} export function ${signature}`).join("\n")}
  /** The collections that the step lists. */ export const collections: CollectionCalls;
  /** The tools that the step lists. */ export const tools: {${tools.map((tool) => declareTool(tool, project)).join("\n")}};
  const runnel: {fetch: typeof fetch; collections: typeof collections; tools: typeof tools};
  export default runnel;
}`;

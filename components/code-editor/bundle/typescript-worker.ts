import { expose } from "comlink";
import type { StandardTypes } from "@/lib/editor/completion/typescript/project";
import { createScriptService } from "@/lib/editor/completion/typescript/service";
import { typesPath, type LibraryName } from "@/lib/script/library-catalog";

async function loadTypes(library: LibraryName) {
  const response = await fetch(`/sandbox/${typesPath(library)}`);
  return (await response.json()) as Record<string, string>;
}

// The page passes the standard types, which it fetches while this file loads.
expose((standard: StandardTypes, port: MessagePort) => expose(createScriptService(standard, loadTypes), port));

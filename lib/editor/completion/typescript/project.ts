import ts from "typescript";

/** Declarations of the language, of the everyday web globals, and of `fetch` and its kin. */
export interface StandardTypes {
  language: string;
  web: string;
  network: string;
}

/** A script and its surroundings. Every request carries one, so editors that share a service share no state. */
export interface ScriptText {
  language: "javascript" | "typescript";
  code: string;
  declarations: string;
  network: boolean;
}

export const DECLARATIONS_FILE = "/environment.d.ts";

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  // As a module, a script may await at the top and declare a name that is also a global.
  moduleDetection: ts.ModuleDetectionKind.Force,
  allowJs: true,
  strict: false,
  noLib: true,
  types: [],
};

/** A TypeScript project in memory that holds one script at a time. */
export function createProject(standard: StandardTypes) {
  const files = new Map<string, { text: string; version: number }>();
  let roots: string[] = [];
  // Part of the script's version, so that its imports are looked up again once a library has arrived.
  let libraries = 0;

  function write(path: string, text: string) {
    const file = files.get(path);
    if (file?.text !== text) files.set(path, { text, version: (file?.version ?? 0) + 1 });
  }
  for (const [name, text] of Object.entries(standard)) write(`/${name}.d.ts`, text);

  const service = ts.createLanguageService({
    getCompilationSettings: () => OPTIONS,
    getScriptFileNames: () => roots,
    getScriptVersion: (path) => `${files.get(path)?.version}${path.endsWith(".d.ts") ? "" : `.${libraries}`}`,
    getScriptSnapshot(path) {
      const file = files.get(path);
      return file && ts.ScriptSnapshot.fromString(file.text);
    },
    getCurrentDirectory: () => "/",
    getDefaultLibFileName: () => "/language.d.ts",
    useCaseSensitiveFileNames: () => true,
    fileExists: (path) => files.has(path),
    readFile: (path) => files.get(path)?.text,
  });

  return {
    service,
    /** Returns the script's path. */
    open({ language, code, declarations, network }: ScriptText): string {
      const path = language === "typescript" ? "/typed.ts" : "/script.js";
      write(path, code);
      write(DECLARATIONS_FILE, declarations);
      roots = ["/language.d.ts", "/web.d.ts", ...(network ? ["/network.d.ts"] : []), DECLARATIONS_FILE, path];
      return path;
    },
    addLibrary(types: Record<string, string>) {
      for (const [path, text] of Object.entries(types)) write(`/${path}`, text);
      libraries++;
      service.cleanupSemanticCache();
    },
  };
}

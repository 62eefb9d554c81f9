import { LANGUAGES, type Language, type Runtime } from "./job";

export const LANGUAGE_LABELS: Record<Language, string> = {
  javascript: "JavaScript",
  typescript: "TypeScript",
  python: "Python",
};

export const JS_LANGUAGES: readonly Language[] = ["javascript", "typescript"];

export interface RuntimeDefinition {
  label: string;
  description: string;
  languages: readonly Language[];
  /** A whole machine, with packages, files and subprocesses. It sets its own memory limits. */
  isMachine?: boolean;
}

export const RUNTIME_DEFINITIONS: Record<Runtime, RuntimeDefinition> = {
  quickjs: { label: "QuickJS", description: "Starts in well under a millisecond", languages: JS_LANGUAGES },
  pyodide: { label: "Pyodide", description: "Python with its standard library", languages: ["python"] },
  v8: { label: "V8", description: "For heavy computation", languages: JS_LANGUAGES },
  container: {
    label: "Container",
    description: "Real Node.js or CPython, with packages, files and subprocesses",
    languages: LANGUAGES,
    isMachine: true,
  },
  daytona: {
    label: "Daytona",
    description: "A remote sandbox in your Daytona account",
    languages: LANGUAGES,
    isMachine: true,
  },
};

export const MACHINE_MEMORY_MB = { default: 1024, cap: 4096 };

export const defaultRuntime = (language: Language): Runtime => (language === "python" ? "pyodide" : "quickjs");

/** Why the runtime cannot run the language, or `undefined` if it can. */
export function runtimeConflict(runtime: Runtime, language: Language): string | undefined {
  if (RUNTIME_DEFINITIONS[runtime].languages.includes(language)) return undefined;
  return `The runtime "${runtime}" cannot run ${LANGUAGE_LABELS[language]}. Use "${defaultRuntime(language)}".`;
}

import type { Language } from "@/lib/script/job";
import type { ScopeName } from "../shapes/shape";
import type { Analysis } from "./analysis";
import { JavaScriptAnalysis } from "./javascript-analysis";
import { PythonAnalysis } from "./python-analysis";

export const analyse = (code: string, language: Language, names: readonly ScopeName[] = []): Analysis =>
  language === "python" ? new PythonAnalysis(code, names) : new JavaScriptAnalysis(code, names);

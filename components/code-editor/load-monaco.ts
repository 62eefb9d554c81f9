import { loader } from "@monaco-editor/react";
import type * as MonacoApi from "monaco-editor/editor";
import { registerLanguages } from "./languages";
import { loadOnce } from "./load-once";
import { registerProviders } from "./providers";
import { followTheme } from "./theme";

export type Monaco = typeof MonacoApi;
export type MonacoEditor = MonacoApi.editor.IStandaloneCodeEditor;
export type Model = MonacoApi.editor.ITextModel;

const MODULE_URL = "/monaco/monaco.js";

function loadStyles(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const onerror = () => reject(new Error("Its style sheet did not load."));
    const link = { rel: "stylesheet", href: "/monaco/monaco.css", onload: resolve, onerror };
    document.head.prepend(Object.assign(document.createElement("link"), link));
  });
}

async function load(attempt: number): Promise<Monaco> {
  self.MonacoEnvironment = { getWorker: () => new Worker("/monaco/editor.worker.js", { type: "module" }) };
  // A browser remembers a failed import by its address.
  const url = attempt > 0 ? `${MODULE_URL}?attempt=${attempt}` : MODULE_URL;
  const [monaco] = await Promise.all([
    import(/* webpackIgnore: true */ /* turbopackIgnore: true */ url) as Promise<Monaco>,
    loadStyles(),
    // Monaco measures the font once.
    document.fonts.load('12px "JetBrains Mono Variable"').catch(() => []),
  ]);
  followTheme(monaco);
  registerLanguages(monaco);
  registerProviders(monaco);
  // Handing it over keeps the React wrapper from fetching a copy from a CDN.
  loader.config({ monaco });
  return monaco;
}

/** Monaco is served by the app itself, and fetched when the first editor is shown. */
export const loadMonaco = loadOnce(load);

import type { editor } from "monaco-editor/editor";

export const LINE_HEIGHT = 20;

export const PANE_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: LINE_HEIGHT,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 3,
  // Dimmed, the number of an empty last line is too faint to read.
  renderFinalNewline: "on",
  lineDecorationsWidth: 4,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  scrollBeyondLastLine: false,
  scrollbar: {
    verticalScrollbarSize: 8,
    horizontalScrollbarSize: 8,
    useShadows: false,
    alwaysConsumeMouseWheel: false,
  },
  renderLineHighlightOnlyWhenFocus: true,
  wordWrap: "on",
  wrappingIndent: "indent",
  // Not after a dot, so that a path stays in one piece.
  wordWrapBreakAfterCharacters: " \t,;",
  wordWrapBreakBeforeCharacters: "",
  fixedOverflowWidgets: true,
  wordBasedSuggestions: "off",
  quickSuggestions: { other: "on", strings: "on", comments: "off" },
  quickSuggestionsDelay: 0,
  // Enter at the end of a finished word makes a new line.
  acceptSuggestionOnEnter: "smart",
  suggestFontSize: 12,
  suggestLineHeight: 24,
  unicodeHighlight: { ambiguousCharacters: true, nonBasicASCII: false },
  // A text area is something that every other key handler on the page knows to leave alone.
  editContext: false,
};

/** For an editor that stands in a form like any other field. */
export const FIELD_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  ...PANE_OPTIONS,
  padding: { top: 4, bottom: 4 },
  lineNumbers: "off",
  lineDecorationsWidth: 8,
  folding: false,
  renderLineHighlight: "none",
  tabFocusMode: true,
};

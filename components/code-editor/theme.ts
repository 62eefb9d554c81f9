import type { Monaco } from "./load-monaco";

export const THEME = "runnel";

/** Each of the app's colours, with the tokens that take it. */
const TOKENS = {
  fg: ["", "identifier"],
  faint: ["comment", "comment.doc"],
  muted: ["delimiter", "delimiter.bracket"],
  "type-boolean": ["keyword", "keyword.flow", "tag", "annotation"],
  "type-string": ["string", "regexp"],
  "type-number": ["number", "number.hex", "string.escape"],
  "type-key": ["key"],
  accent: ["type", "variable"],
};

const PARTS = {
  surface: ["editor.background", "editorGutter.background", "input.background"],
  raised: [
    "editorWidget.background",
    "editorSuggestWidget.background",
    "editorHoverWidget.background",
    "menu.background",
  ],
  fg: [
    "editor.foreground",
    "editorSuggestWidget.foreground",
    "editorSuggestWidget.selectedForeground",
    "editorLineNumber.activeForeground",
    "menu.foreground",
    "menu.selectionForeground",
  ],
  faint: ["editorLineNumber.foreground", "editor.placeholder.foreground", "symbolIcon.keywordForeground"],
  hover: ["editor.lineHighlightBackground", "list.hoverBackground"],
  active: ["editor.wordHighlightBackground", "editor.wordHighlightTextBackground", "editorBracketMatch.background"],
  line: [
    "editorIndentGuide.background1",
    "editorWidget.border",
    "editorSuggestWidget.border",
    "editorHoverWidget.border",
  ],
  "line-strong": ["editorIndentGuide.activeBackground1", "editorBracketMatch.border"],
  accent: [
    "editorCursor.foreground",
    "focusBorder",
    "textLink.foreground",
    "editorSuggestWidget.highlightForeground",
    "editorSuggestWidget.focusHighlightForeground",
    "editorSuggestWidget.selectedIconForeground",
    "editorHoverWidget.highlightForeground",
    "symbolIcon.fieldForeground",
    "symbolIcon.variableForeground",
  ],
  "accent-soft": ["editorSuggestWidget.selectedBackground", "menu.selectionBackground"],
  "type-boolean": ["symbolIcon.functionForeground"],
  danger: ["editorError.foreground"],
  warning: ["editorWarning.foreground"],
};

function define(monaco: Monaco) {
  const root = document.documentElement;
  const styles = getComputedStyle(root);
  // The build shortens #ffffff to #fff, which Monaco does not take.
  const colour = (name: string) =>
    styles
      .getPropertyValue(`--${name}`)
      .replace(/^#(\w{3,4})$/, (_, digits: string) => `#${digits.replace(/./g, "$&$&")}`);
  const paint = (table: Record<string, string[]>) =>
    Object.entries(table).flatMap(([name, users]) => users.map((user) => [user, colour(name)] as const));
  monaco.editor.defineTheme(THEME, {
    base: root.classList.contains("dark") ? "vs-dark" : "vs",
    inherit: false,
    rules: paint(TOKENS).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      ...Object.fromEntries(paint(PARTS)),
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, colour("muted")])),
      "editor.selectionBackground": `${colour("accent")}38`,
      "editor.inactiveSelectionBackground": `${colour("accent")}1f`,
      "scrollbarSlider.background": `${colour("faint")}33`,
    },
  });
  monaco.editor.setTheme(THEME);
}

/** Gives Monaco the page's colours, now and whenever the page changes between light and dark. */
export function followTheme(monaco: Monaco) {
  define(monaco);
  new MutationObserver(() => define(monaco)).observe(document.documentElement, { attributeFilter: ["class"] });
}

// Splits a pasted command into its words. Nothing in it is run.
import { parse } from "shell-quote";
import { BEFORE_CURL } from "./is-curl";

/** Marks where a shell variable stood: `$NAME` in single quotes is only text. */
export const VARIABLE = "\uE000";

/** What a browser's "Copy as cURL (cmd)" writes, as a POSIX shell would have it. */
const fromCmd = (command: string) =>
  command
    .replace(/\^\n\n|\^\n|\^(.)/g, (found, character?: string) => character ?? (found.length === 3 ? "\n" : " "))
    .replace(/[$`]/g, "\\$&");

function tidy(pasted: string): string {
  const text = pasted
    .replace(/\r\n?/g, "\n")
    .replace(BEFORE_CURL, "")
    .replace(/\s*```\s*$/, "");
  if (/^\S+\s+(--url\s+)?\^"|\s\^\n/.test(text)) return fromCmd(text);
  // A blog or a word processor has curled every quote, and a web page indents with spaces that do not break.
  const straight = /['"]/.test(text) ? text : text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return straight.replace(/(?<=\s)[\\`][ \t\u00a0]*\n[ \t\u00a0]*/g, "\\\n");
}

/** The words after `curl`, up to a pipe or a redirection. */
export function wordsOf(pasted: string): string[] {
  const text = tidy(pasted);
  const [heredoc, , input] = /<<-?\s*['"]?(\w+)['"]?[^\n]*\n(.*?)\n\s*\1\s*$/s.exec(text) ?? [];
  const command = heredoc ? text.slice(0, -heredoc.length) : text;
  // The parser passes over a quote that is never closed. Such a quote spoils these two last words.
  const entries = parse(`${command}\n '"' "'"`, (name) => (name ? VARIABLE + name + VARIABLE : "$"));
  if (entries.splice(-2).join("") !== `"'`)
    throw new Error("A quote in the command is never closed. It may have been cut off.");
  const words: string[] = [];
  for (let at = 1; at < entries.length; at++) {
    const [entry = "", next] = [entries[at], entries[at + 1]];
    if (typeof entry === "string") words.push(entry === "@-" && input !== undefined ? input : entry);
    else if ("comment" in entry) continue;
    else if ("pattern" in entry) words.push(entry.pattern);
    // Manuals leave the quotes off a URL with a query.
    else if (entry.op === "&" && words.at(-1)?.includes("?") && typeof next === "string")
      words.push(`${words.pop()}&${entries[++at] as string}`);
    else if (entry.op === "<")
      throw new Error("The command has a < outside quotes. If that marks a part to fill in, fill it in first.");
    else if (entry.op === "(")
      throw new Error("The command runs another one, with $(…). Put that one's result in its place.");
    else if (entries.slice(at).includes("curl")) words.push("curl");
    else break;
  }
  if (words.includes("curl")) throw new Error("These are several curl commands. Paste one at a time.");
  return words;
}

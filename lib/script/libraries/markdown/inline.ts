import { isTag, isText, type ChildNode, type Element } from "domhandler";

/** Puts Markdown's signs around a run of text. */
export type Mark = (text: string) => string;

/** Not `head`, whose end tag is often left out. */
export const UNSEEN = new Set(["script", "style", "title", "template", "svg", "datalist", "annotation"]);

/** Only what Markdown would misread, so that addresses and names_like_this can still be found in the text. */
const escape = (text: string) =>
  text.replace(/[\\`*~[\]]|<(?=[a-z/!])/gi, "\\$&").replace(/\b_+|_+\b/g, (run) => "\\_".repeat(run.length));

const destination = (url: string) =>
  url.trim().replace(/[\s()<>]/g, (sign) => (sign === "(" ? "%28" : sign === ")" ? "%29" : encodeURIComponent(sign)));

const titleOf = ({ attribs: { title } }: Element) => (title ? ` ${JSON.stringify(title)}` : "");

/** The text as it stands, for code. */
export function rawText(node: ChildNode): string {
  if (!isTag(node)) return isText(node) ? node.data : "";
  if (node.name === "br") return "\n";
  const text = UNSEEN.has(node.name) ? "" : node.children.map(rawText).join("");
  if (node.name === "td" || node.name === "th") return `${text}\t`;
  return /^(div|p|li|tr|h\d|d[dt])$/.test(node.name) && !text.endsWith("\n") ? `${text}\n` : text;
}

/** More backticks than the text has in a row. */
export const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

function code(text: string): string {
  const [fence, gap] = [fenceFor(text, 1), text.includes("`") ? " " : ""];
  return `${fence}${gap}${text}${gap}${fence}`;
}

export function markOf(element: Element): Mark | undefined {
  const { name, attribs } = element;
  if (name === "b" || name === "strong") return (text) => `**${text}**`;
  if (name === "i" || name === "em") return (text) => `_${text}_`;
  if (name === "s" || name === "del" || name === "strike") return (text) => `~~${text}~~`;
  // Markdown has no sign for these, but takes them as HTML. Without its tags, 10<sup>3</sup> reads 103.
  if (name === "sup" || name === "sub") return (text) => `<${name}>${text}</${name}>`;
  if (name === "q") return (text) => `"${text}"`;
  const { href } = attribs;
  if (name !== "a" || !href) return undefined;
  return (text) => (text === href ? `<${href}>` : `[${text}](${destination(href)}${titleOf(element)})`);
}

/** Signs must touch their text, so its spaces go outside them. */
function around(text: string, mark: Mark): string {
  const core = text.trim();
  if (!core) return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + mark(core) + text.slice(start + core.length);
}

function control({ attribs: { type, value = "", checked } }: Element): string {
  if (type === "checkbox" || type === "radio") return checked === undefined ? "[ ] " : "[x] ";
  return type === "hidden" || type === "password" ? "" : ` ${escape(value)} `;
}

/** A node that holds no block. A line break in what it gives stands for `<br>`. */
export function inlineOf(node: ChildNode): string {
  if (!isTag(node)) return isText(node) ? escape(node.data.replace(/\s+/g, " ")) : "";
  const { name, attribs } = node;
  if (UNSEEN.has(name)) return "";
  if (name === "br") return "\n";
  if (name === "input") return control(node);
  if (name === "img") {
    const alt = escape(attribs.alt?.replace(/\s+/g, " ") ?? "");
    return attribs.src ? `![${alt}](${destination(attribs.src)}${titleOf(node)})` : alt;
  }
  if (name === "code") return around(rawText(node).replace(/\s+/g, " "), code);
  const text = node.children.map(inlineOf).join("");
  // A browser draws these apart from their neighbours.
  if (/^(button|option|textarea|rt|m[ino])$/.test(name)) return ` ${text} `;
  const mark = markOf(node);
  return mark ? around(text, mark) : text;
}

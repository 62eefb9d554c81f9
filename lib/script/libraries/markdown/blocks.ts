// Converters on npm join the text of neighbouring cells or blocks, or are many times too slow in QuickJS.
import { isTag, type ChildNode, type Element } from "domhandler";
import { fenceFor, inlineOf, markOf, rawText, UNSEEN, type Mark } from "./inline";

const BLOCKS = new Set(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr
  ul`.split(/\s+/),
);
/** As in browsers. */
const MAX_COLUMN_SPAN = 1000;

/** Gives a test of whether a node is, or holds, one of these elements. Each answer is remembered. */
function finder(names: ReadonlySet<string>) {
  const known = new WeakMap<Element, boolean>();
  return function finds(node: ChildNode): boolean {
    if (!isTag(node) || UNSEEN.has(node.name)) return false;
    if (names.has(node.name)) return true;
    if (node.children.length === 0) return false;
    if (!known.has(node)) known.set(node, node.children.some(finds));
    return known.get(node) === true;
  };
}
const hasBlock = finder(BLOCKS);
const hasCell = finder(new Set(["td", "th"]));
const hasTable = finder(new Set(["table"]));

const oneLine = (blocks: string[]) => blocks.join(" ").replace(/ *\n */g, " ");
const isNamed = (node: ChildNode, names: RegExp): node is Element => isTag(node) && names.test(node.name);

function paragraph(text: string, mark?: Mark): string[] {
  const lines = text.replace(/ {2,}/g, " ").trim().split("\n");
  const safe = lines.map((line) => line.trim().replace(/^(?=[-+](?: |$)|[-=]+$|#+ |>)|(?<=^\d+)(?=[.)] )/, "\\"));
  return safe[0] ? [(mark ?? String)(safe.join("  \n"))] : [];
}

function list({ name, attribs, children }: Element, mark?: Mark): string[] {
  const items: string[] = [];
  const step = attribs.reversed === undefined ? 1 : -1;
  let number = parseInt(attribs.start ?? "");
  if (Number.isNaN(number)) number = step > 0 ? 1 : children.filter((child) => isNamed(child, /^li$/)).length;
  let indent = "";
  for (const child of children) {
    const isItem = isNamed(child, /^li$/);
    const text = blocksOf(isItem ? child.children : [child], mark).join("\n");
    let bullet = indent;
    if (isItem) {
      number = parseInt(child.attribs.value ?? "") || number;
      bullet = name === "ol" ? `${number}. ` : "- ";
      indent = " ".repeat(bullet.length);
      number += step;
    }
    if (text) items.push(bullet + text.replaceAll("\n", `\n${indent}`));
  }
  return items.length ? [items.join("\n")] : [];
}

/** Where end tags are left out, the parser may put later cells and rows inside a cell. This takes them out of it. */
function takeStrays(element: Element): ChildNode[] {
  const isStray = (node: ChildNode): boolean => isNamed(node, /^t[dhr]$/);
  if (!element.children.some(hasCell)) return [];
  const strays = element.children.filter(isTag).flatMap((child) => (isStray(child) ? child : takeStrays(child)));
  element.children = element.children.filter((child) => !isStray(child));
  return strays;
}

/** Sorts what a table holds into rows of cells, and the rest, such as its caption. */
function gather(nodes: ChildNode[], rows: Element[][], rest: ChildNode[]) {
  for (const node of nodes) {
    if (!isTag(node) || !hasCell(node)) rest.push(node);
    else if (node.name === "td" || node.name === "th") {
      (rows.at(-1) ?? (rows[0] = [])).push(node);
      gather(takeStrays(node), rows, rest);
    } else {
      if (node.name === "tr") rows.push([]);
      gather(node.children, rows, rest);
    }
  }
}

function table(element: Element, mark?: Mark): string[] {
  const [rows, rest]: [Element[][], ChildNode[]] = [[], []];
  gather(element.children, rows, rest);
  // A cell that spans others leaves their places empty, so that every value stays under its heading.
  const grid = rows.map((): string[] => []);
  rows.forEach((cells, top) => {
    let left = 0;
    for (const { attribs, children } of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const width = Math.min(Math.max(parseInt(attribs.colspan ?? "") || 1, 1), MAX_COLUMN_SPAN);
      const text = oneLine(blocksOf(children, mark)).replaceAll("|", "\\|");
      grid.slice(top, top + Math.max(parseInt(attribs.rowspan ?? "") || 1, 1)).forEach((row, down) => {
        for (let across = 0; across < width; across++) row[left + across] = down || across ? "" : text;
      });
    }
  });
  const filled = grid.filter((row) => row.some(Boolean));
  const length = filled.reduce((most, row) => Math.max(most, row.length), 0);
  const lines = filled.map((row) => `| ${Array.from({ length }, (_, at) => row[at] ?? "").join(" | ")} |`);
  return [
    ...blocksOf(rest, mark),
    ...(length ? [lines.toSpliced(1, 0, `|${" --- |".repeat(length)}`).join("\n")] : []),
  ];
}

function blockOf(element: Element, mark?: Mark): string[] {
  const { name, children } = element;
  if (name === "hr") return ["---"];
  if (name === "ul" || name === "ol" || name === "menu") return list(element, mark);
  // Markdown has no table in a table. The outer one, which in an email is only layout, becomes a run of blocks.
  if (name === "table" && !children.some(hasTable)) return table(element, mark);
  if (name === "pre") {
    const text = rawText(element)
      .replace(/\r\n?/g, "\n")
      .replace(/^\n|\n$/g, "");
    const language = /\blanguage-([\w+#-]+)/.exec(children.find(isTag)?.attribs.class ?? "")?.[1] ?? "";
    const fence = fenceFor(text, 3);
    return [`${fence}${language}\n${text}\n${fence}`];
  }
  // A link or bold text around blocks marks each of them.
  const own = markOf(element);
  const blocks = blocksOf(children, own && mark ? (text) => mark(own(text)) : (own ?? mark));
  if (blocks.length === 0) return blocks;
  if (/^h[1-6]$/.test(name)) return [`${"#".repeat(Number(name[1]))} ${oneLine(blocks)}`];
  return name === "blockquote" ? [blocks.join("\n\n").replace(/^/gm, "> ")] : blocks;
}

/** The paragraphs, lists, tables and so on that these nodes make. */
export function blocksOf(nodes: ChildNode[], mark?: Mark): string[] {
  const groups: string[][] = [];
  let run: string[] = [];
  for (const node of nodes) {
    if (!hasBlock(node)) run.push(inlineOf(node));
    else {
      if (run.length) groups.push(paragraph(run.join(""), mark));
      groups.push(blockOf(node as Element, mark));
      run = [];
    }
  }
  if (run.length) groups.push(paragraph(run.join(""), mark));
  return groups.flat();
}

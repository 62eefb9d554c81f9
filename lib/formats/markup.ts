// The entry of the `formats-markup` bundle.
import { load, type CheerioAPI } from "cheerio";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import type { Json } from "@/lib/flow/json";
import { messageOf } from "@/lib/flow/step-error";
import type { Cell } from "./header";
import type { Reading, ReadSettings } from "./job";
import { count, quote, refuse } from "./refuse";
import { toRows } from "./table";

type Element = ReturnType<ReturnType<CheerioAPI["root"]>["children"]>[number];

export function readXml(text: string, { jsonDepth }: ReadSettings): Reading {
  const verdict = XMLValidator.validate(text.trimStart());
  if (verdict !== true) refuse(`It is not valid XML, at line ${verdict.err.line}: ${verdict.err.msg.slice(0, 300)}`);
  const parser = new XMLParser({
    ...{ ignoreAttributes: false, attributeNamePrefix: "@", ignoreDeclaration: true, ignorePiTags: true },
    ...{ parseTagValue: false, htmlEntities: true, maxNestedTags: jsonDepth },
  });
  try {
    return { value: parser.parse(text) as Json, facts: [] };
  } catch (error) {
    return refuse(`Its XML cannot be read: ${messageOf(error)}`);
  }
}

const BLOCK = /^(br|p|div|li|t[rdh]|d[td]|h\d|section|article|header|footer|blockquote|pre)$/;
/** The most that browsers take. */
const MAX_SPAN = 1000;

/** As a reader sees it: blocks stay apart, and scripts and styles are left out. */
function textOf(element: Element): string {
  const visit = (node: Element["children"][number]): string => {
    if (node.nodeType === 3) return node.data;
    if (!("name" in node && "children" in node) || (node !== element && /^(script|style)$/.test(node.name))) return "";
    const inner = node.children.map(visit).join("");
    return BLOCK.test(node.name) ? ` ${inner} ` : inner;
  };
  return visit(element).replace(/\s+/g, " ").trim();
}

/** A cell that spans rows is repeated in each, and one that spans columns is in its first. */
function tableRows($: CheerioAPI, table: Element, settings: ReadSettings): Reading {
  const rows = $(table).children("thead,tbody,tfoot").children("tr").toArray();
  const grid: Cell[][] = rows.map(() => []);
  let room = settings.jsonValues;
  for (const [r, row] of rows.entries()) {
    let c = 0;
    for (const cell of $(row).children("td,th")) {
      while (grid[r]?.[c] !== undefined) c++;
      const span = (name: string) => Math.min(Math.max(parseInt(cell.attribs[name] ?? "") || 1, 1), MAX_SPAN);
      const [text, width] = [textOf(cell), span("colspan")];
      for (const cells of grid.slice(r, r + span("rowspan"))) {
        if ((room -= width) < 0) refuse(`A table has more than ${count(settings.jsonValues, "cell")}.`, "size");
        for (let at = 0; at < width; at++) cells[c + at] = at === 0 ? text : "";
      }
    }
  }
  return toRows(grid, settings, "");
}

/** What each match holds: its text, a table's rows, or with `@name` at the selector's end that attribute. */
function selectAll($: CheerioAPI, wanted: string, settings: ReadSettings): Json[] {
  const [, selector = "", attribute] = /^(.*?)(?:@([\w:-]+))?$/s.exec(wanted.trim()) ?? [];
  let matches: Element[];
  try {
    matches = $.root().find(selector).toArray();
  } catch (error) {
    return refuse(`${quote(wanted)} is not a CSS selector: ${messageOf(error)}`);
  }
  return matches.map((match) => {
    if (attribute) return match.attribs[attribute] ?? null;
    return match.name === "table" ? tableRows($, match, settings).value : textOf(match);
  });
}

export function readHtml(text: string, settings: ReadSettings): Reading {
  const $ = load(text);
  const { select } = settings;
  if (typeof select === "string" && select) {
    const all = selectAll($, select, settings);
    return { value: all.length === 1 && Array.isArray(all[0]) ? all[0] : all, facts: [`${all.length} matching`] };
  }
  const wanted = Object.entries(select);
  if (wanted.length > 0) {
    const warnings: string[] = [];
    const fields = wanted.map(([name, selector]): [string, Json] => {
      const all = selectAll($, selector, settings);
      if (name.endsWith("[]")) return [name.slice(0, -2), all];
      if (all.length !== 1)
        warnings.push(
          `${quote(selector)} matches ${all.length ? `${all.length} elements, and ${name} is the first. Name it ${name}[] for all` : "nothing"}.`,
        );
      return [name, all[0] ?? null];
    });
    return { value: Object.fromEntries(fields), facts: [count(fields.length, "selector")], warnings };
  }
  const [table, ...others] = $("table").toArray();
  if (others.length > 0)
    refuse(`The page has ${others.length + 1} tables. Set Select to the one to read, as in table:eq(0) or #prices.`);
  if (table) return tableRows($, table, settings);
  const [title = null] = selectAll($, "title", settings);
  return { value: { title, text: selectAll($, "body", settings)[0] ?? "" }, facts: ["no table, so its text"] };
}

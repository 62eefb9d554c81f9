// The items of the RSS nodes, and the XML node's reading of a document. Both start from fast-xml-parser's tree.
import type { XMLParser } from "fast-xml-parser";
import { fail, isObject, type Fields, type Item } from "./values";

type Parser = typeof XMLParser;

/** As the XML node has it: attributes are fields, text beside them is `_`, and all values are text. */
export const parseXml = (Parser: Parser, text: unknown): Fields =>
  new Parser({
    ...{ ignoreAttributes: false, attributeNamePrefix: "", textNodeName: "_", ignoreDeclaration: true },
    ...{ ignorePiTags: true, parseTagValue: false, htmlEntities: true },
  }).parse(String(text ?? fail("The item has no such field to read as XML.")), true) as Fields;

const listOf = (given: unknown): unknown[] => (given === undefined ? [] : [given].flat());
const textOf = (given: unknown) => {
  const [first] = listOf(given);
  return isObject(first) ? ((first._ as string | undefined) ?? "") : (first as string | undefined);
};

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };
const snippetOf = (html: string | undefined) =>
  html
    ?.replace(/\n?(<\/?(h\d?|br|p|ul|ol|li|blockquote|section|table|tr|div)\b[^<>]*>\n?)+/g, "\n")
    .replace(/<[^<>]*>/g, "")
    .replace(/&(?:#(x?[\da-f]{1,6})|(\w+));/gi, (whole, number?: string, name = "") =>
      number ? String.fromCodePoint(Math.min(Number(`0${number}`) || 0xfffd, 0x10ffff)) : (ENTITIES[name] ?? whole),
    )
    .trim();

const isoOf = (date: string | undefined) =>
  Number.isNaN(Date.parse(date ?? "")) ? undefined : new Date(date as string).toISOString();

function fromRss(item: Fields): Fields {
  const names = [
    "title",
    "link",
    "pubDate",
    "author",
    "summary",
    "comments",
    "content:encoded",
    "dc:creator",
    "dc:date",
  ];
  const own = Object.fromEntries(names.map((name) => [name, textOf(item[name])]));
  const content = textOf(item.description);
  return {
    creator: own["dc:creator"] ?? own.author,
    date: own["dc:date"],
    ...own,
    "content:encodedSnippet": snippetOf(own["content:encoded"]),
    enclosure: listOf(item.enclosure)[0],
    ...{ content, contentSnippet: snippetOf(content), guid: textOf(item.guid) },
    categories: item.category === undefined ? undefined : listOf(item.category).map(textOf),
    isoDate: isoOf(own.pubDate ?? own["dc:date"]),
  };
}

function fromAtom(entry: Fields): Fields {
  const links = listOf(entry.link).filter(isObject);
  const [content, pubDate] = [textOf(entry.content), isoOf(textOf(entry.published) ?? textOf(entry.updated))];
  return {
    title: textOf(entry.title),
    link: (links.find(({ rel }) => rel === "alternate") ?? links[0])?.href,
    pubDate,
    author: textOf(listOf(entry.author).filter(isObject)[0]?.name),
    ...{ content, contentSnippet: snippetOf(content), summary: textOf(entry.summary), id: textOf(entry.id) },
    isoDate: pubDate,
  };
}

export async function readFeed(Parser: Parser, url: unknown): Promise<Item[]> {
  const response = await fetch(String(url).trim());
  if (!response.ok) fail(`The feed answered with status ${response.status}.`);
  const { rss, feed, "rdf:RDF": rdf } = parseXml(Parser, await response.text());
  const holder = isObject(rss) ? rss.channel : (rdf ?? feed);
  if (!isObject(holder)) fail("That is not an RSS or Atom feed.");
  return listOf(feed ? holder.entry : holder.item)
    .filter(isObject)
    .map((one) => ({ json: (feed ? fromAtom : fromRss)(one) }));
}

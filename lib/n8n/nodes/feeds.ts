import { LONGEST, script, versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { js } from "../source";
import { polling } from "./app";

const IMPORT = 'import { XMLParser } from "fast-xml-parser";\n\n';

function reading(parameters: Parameters, { needs, remark }: Context, name: string, each: boolean) {
  const url = parameters.value(name, "");
  if (url === "") needs("Give it the feed's address.");
  if (parameters.options.flag("ignoreSSL")) remark("The feed's certificate is checked.");
  const code = `${IMPORT}return await n8n.readFeed(XMLParser, ${js(url)});`;
  return script({ summary: "Read a feed", code, each, config: { networkAccess: "on", ...LONGEST } });
}

export const rssRead: Converter = {
  label: "RSS Read",
  types: ["rssFeedRead"],
  versions: versions(1, 1.2),
  becomes: "`n8n.readFeed`, for RSS and Atom, without a podcast's own fields",
  convert: (parameters, context) => reading(parameters, context, "url", context.version > 1),
};

export const rssTrigger: Converter = {
  label: "RSS Feed Trigger",
  types: ["rssFeedReadTrigger"],
  versions: [1],
  becomes: "A schedule with New items, which knows each by its link",
  isTrigger: true,
  convert: (parameters, context) =>
    polling(parameters, context, reading(parameters, context, "feedUrl", false), { key: "json.link", first: "none" }),
};

export const xml: Converter = {
  label: "XML",
  types: ["xml"],
  versions: [1],
  becomes: "`n8n.parseXml`, for XML to JSON with no options",
  convert(parameters) {
    parameters.choice("mode", ["xmlToJson"]);
    const code = `${IMPORT}return { json: n8n.parseXml(XMLParser, $json[${js(parameters.value("dataPropertyName", "data"))}]) };`;
    return script({ summary: "Read XML", code, each: true });
  },
};

import { script, versions, type Converter } from "../converter";
import { fromText } from "../expression";
import { call, code, Entries, ITEM, js } from "../source";

export const html: Converter = {
  label: "HTML",
  types: ["html", "htmlExtract"],
  versions: versions(1, 1.2),
  becomes: "A template, or `n8n.htmlFields` to extract",
  convert(parameters, { node, version, remark }) {
    const { options } = parameters;
    if (
      node.type.endsWith("html") &&
      parameters.choice("operation", ["generateHtmlTemplate", "extractHtmlContent"]) === "generateHtmlTemplate"
    ) {
      // This field has expressions with no sign before it.
      const page = fromText(`=${String(parameters.raw("html") ?? "").replace(/^=/, "")}`);
      return script({ summary: "Fill an HTML template", code: `return { html: ${js(page)} };`, each: true });
    }
    const name = parameters.value("dataPropertyName", "data");
    const source =
      parameters.choice("sourceData", ["json", "binary"]) === "json"
        ? call("n8n.field", code("$json"), name)
        : `(await ${call("helpers.getBinaryDataBuffer", code("$itemIndex"), name)}).toString()`;
    const wanted = parameters.list("extractionValues.values").map((one): [unknown, { take?: unknown }] => {
      const [take, attribute] = [
        one.choice("returnValue", ["text", "html", "attribute", "value"]),
        one.value("attribute", ""),
      ];
      const selection = {
        selector: one.value("cssSelector", ""),
        take: take === "attribute" ? { attribute } : take === "text" ? undefined : take,
        all: one.flag("returnArray") || undefined,
        skip: one.optional("skipSelectors"),
      };
      return [one.value("key", ""), selection];
    });
    if (version >= 1.2 && wanted.some(([, { take }]) => !take))
      remark("Text is the element's own, without the links' addresses and the line breaks that n8n adds.");
    const settings = {
      trim: options.flag("trimValues", true) && undefined,
      clean: options.flag("cleanUpText") || undefined,
    };
    const fields = call("n8n.htmlFields", code('require("cheerio").load(page)'), new Entries(wanted), settings);
    return script({
      summary: "Extract from HTML",
      code: `const pages = [${source}].flat();\nreturn pages.map((page) => ({ json: ${fields} }));`,
      each: true,
    });
  },
};

export const markdown: Converter = {
  label: "Markdown",
  types: ["markdown"],
  versions: [1],
  becomes: "`marked` or `helpers.html2markdown`",
  convert(parameters, { remark }) {
    const toHtml = parameters.choice("mode", ["htmlToMarkdown", "markdownToHtml"]) === "markdownToHtml";
    // These are always on.
    if (toHtml) parameters.options.ignore("tables", "strikethrough", "tasklists", "simplifiedAutoLink", "noHeaderId");
    const text = toHtml
      ? call('require("marked").parse', parameters.value("markdown", ""), {
          breaks: parameters.options.flag("simpleLineBreaks") || undefined,
        })
      : call("helpers.html2markdown", parameters.value("html", ""));
    remark("Another library converts it, so white space and the ids of headings may differ.");
    const item = call("n8n.setFields", ITEM, [[parameters.value("destinationKey", "data"), text]], {
      keep: "all",
      binary: true,
    });
    return script({ summary: toHtml ? "Markdown to HTML" : "HTML to Markdown", code: `return ${item};`, each: true });
  },
};

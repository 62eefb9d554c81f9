import type { Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js } from "../source";
import { appScript, requesting, webScript } from "./app";

const DOCS = { baseUrl: "https://docs.googleapis.com/v1" };

function changeOf(one: Parameters) {
  one.choice("object", ["text"]);
  const text = one.value("text", "");
  if (one.choice("action", ["insert", "replaceAll"], "") === "replaceAll")
    return {
      replaceAllText: {
        replaceText: one.value("replaceText", ""),
        containsText: { text, matchCase: one.flag("matchCase") },
      },
    };
  one.choice("insertSegment", ["body"]);
  const isAtEnd = one.choice("locationChoice", ["endOfSegmentLocation", "location"]) === "endOfSegmentLocation";
  const index = one.value("index", 1);
  return { insertText: { text, ...(isAtEnd ? { endOfSegmentLocation: {} } : { location: { index } }) } };
}

const TEXT = `const pieces = json.body.content.flatMap(({ paragraph }) => paragraph?.elements ?? []);
return { documentId, content: pieces.map(({ textRun }) => textRun?.content ?? "").join("") };`;

export const googleDocs: Converter = {
  label: "Google Docs",
  types: ["googleDocs"],
  versions: [1, 2],
  becomes: "Creating a document, reading it, and inserting or replacing text",
  convert(parameters, context) {
    parameters.ignore("authentication", "driveId");
    parameters.choice("resource", ["document"]);
    const way = parameters.choice("operation", ["create", "get", "update"]);
    if (way === "create") {
      const folder = parameters.optional("folderId");
      const parents = folder === undefined || folder === "default" ? undefined : [folder];
      const json = { name: parameters.value("title", ""), mimeType: "application/vnd.google-apps.document", parents };
      const request = { method: "POST", url: "drive/v3/files", query: { supportsAllDrives: true }, json };
      return appScript("google-drive", context, "Docs: create a document", `return ${requesting(request)};`);
    }
    context.needs(
      "Give the connection OAuth sign-in at Google, with the scope https://www.googleapis.com/auth/documents.",
    );
    const url = code(`\`documents/\${encodeURIComponent(documentId)}${way === "get" ? "" : ":batchUpdate"}\``);
    const requests = parameters.list("actionsUi.actionFields").map(changeOf);
    const simple = way === "get" ? TEXT : "return { ...Object.values(json.replies[0])[0], documentId };";
    const lines = `const link = String(${js(parameters.value("documentURL", ""))});
const documentId = /\\/d\\/([\\w-]+)/.exec(link)?.[1] ?? link;
const [{ json }] = ${requesting(way === "get" ? { url } : { method: "POST", url, json: { requests } })};
${parameters.flag("simple", true) ? simple : "return { json };"}`;
    return webScript(DOCS, context, `Docs: ${way === "get" ? "read" : "change"} a document`, lines);
  },
};

import { NodeHtmlMarkdown } from "node-html-markdown";
import { requireText } from "../require-text";

const converter = new NodeHtmlMarkdown({ bulletMarker: "-" });

export const html2markdown = (html: unknown): string => converter.translate(requireText("html2markdown", html));

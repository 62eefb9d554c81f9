import { parseDocument } from "htmlparser2";
import { blocksOf } from "../markdown/blocks";
import { requireText } from "../require-text";

export const html2markdown = (html: unknown): string =>
  blocksOf(parseDocument(requireText("html2markdown", html)).children).join("\n\n");

// Makes a script report to its tracer. Only the preview's worker holds this.
import { FRAME } from "@/lib/script/prepare/frame";
import type { Instrument } from "@/lib/script/prepare/wrap";
import { markCalls } from "./calls";
import { markPatterns } from "./patterns";
import { markStatement } from "./statements";
import { markWrites } from "./writes";
import { CALL, createWriter, HOOKS } from "./writer";

export const instrument: Instrument = (tree, text, place, detail) => {
  const writer = createWriter(tree, text, place, detail);
  return {
    sites: writer.sites,
    visit(node) {
      if (detail === "writes") markWrites(writer, node);
      markStatement(writer, node);
      markCalls(writer, node);
      markPatterns(writer, node);
    },
    header() {
      const lines = writer.sites.map(({ line, isPattern }) => (isPattern ? 0 : line));
      const scopes = JSON.stringify(detail === "moments" ? [] : writer.scopes);
      return `const {hooks:${HOOKS},top:${CALL}}=${FRAME}.trace([${lines.join()}],${scopes});`;
    },
  };
};

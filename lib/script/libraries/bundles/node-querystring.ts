import querystring from "fast-querystring";
import { Buffer, lacks, serveModule } from "../node/module";

function checkSeparators(between?: string | null, within?: string | null) {
  if ((between || "&") !== "&" || (within || "=") !== "=") throw lacks("querystring", "separators but & and =");
}

function parse(text: string, between?: string, within?: string) {
  checkSeparators(between, within);
  return querystring.parse(text);
}

function stringify(fields: Record<string, unknown>, between?: string, within?: string) {
  checkSeparators(between, within);
  return querystring.stringify(fields);
}

/** Unlike `decodeURIComponent`, it leaves a stray % as it is. */
const unescape = (text: string) =>
  String(text).replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());

export const open = serveModule("querystring", {
  ...{ parse, stringify, decode: parse, encode: stringify },
  ...{ escape: encodeURIComponent, unescape },
});

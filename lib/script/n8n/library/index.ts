// The global `n8n` of the `n8n` style: what the code of an imported node calls. It runs only in a guest.
import { addresses, gmailItems, isoTime, readTime } from "./apps";
import { compare, conditions } from "./conditions";
import { EXTENSIONS } from "./extensions";
import { parseXml, readFeed } from "./feeds";
import { convert, parseObject, renameFields, setFields } from "./fields";
import { attachments, binaryOf, fileOf, htmlFields } from "./files";
import { joinAll, joinByFields, joinByPosition, matchByKey, onlyOne } from "./join";
import { aggregateFields, aggregateItems, distinctItems, sortItems, splitOut } from "./lists";
import { dataUrls, images, inlineData, textsIn, withParsedContent } from "./models";
import { notion, notionId, notionText } from "./notion";
import { pages } from "./paging";
import { parseBody, request } from "./request";
import { insertRow, selectRows, sqlValues, updateRow } from "./sql";
import { summarize } from "./summarize";
import { fail, getPath, isBlank, json, text, value } from "./values";

export const library = {
  ...EXTENSIONS,
  ...{ value, text, json, convert, parseObject, setFields, renameFields, conditions, compare, request, parseBody },
  ...{ splitOut, aggregateFields, aggregateItems, sortItems, distinctItems, summarize },
  ...{ joinAll, joinByFields, joinByPosition, matchByKey, onlyOne },
  ...{ fileOf, binaryOf, attachments, htmlFields, sqlValues, insertRow, selectRows, updateRow },
  ...{ images, dataUrls, textsIn, withParsedContent, isoTime, addresses, gmailItems },
  ...{ readTime, inlineData, pages, parseXml, readFeed, notion, notionId, notionText },
  field: (holder: unknown, path: string) => getPath(holder, path) ?? fail(`The item has no field "${path}".`),
  is: conditions(),
  if: (test: unknown, yes: unknown, no: unknown = false) => (test ? yes : no),
  ifEmpty: (given: unknown, other: unknown) =>
    isBlank(given) || (typeof given === "object" && Object.keys(given as object).length === 0) ? other : given,
  unsupported: (reason: string) => fail(`This node of n8n was not converted. ${reason}`),
};

// The HTTP Request node's pagination.
import { parsed, request, type Options } from "./request";
import { fail, fingerprint, global, isObject, type Fields, type Item } from "./values";

interface Seen {
  $response: Fields;
  $pageCount: number;
}

interface Paging {
  /** What each request has beside the node's own settings. */
  next(seen: Seen): Pick<Options, "url" | "query" | "headers" | "json">;
  /** Without it, the pages end with an empty one. */
  isLast?(seen: Seen): unknown;
  most?: number;
  pauseMs?: number;
}

const SAME_PAGES = 3;

const merged = (own: unknown, more: unknown) => (more ? { ...(parsed(own, "The request") as Fields), ...more } : own);

export async function pages(item: Item, options: Options, paging: Paging, send?: typeof fetch): Promise<Item[]> {
  const { next, isLast, most = Infinity, pauseMs = 0 } = paging;
  const items: Item[] = [];
  let seen: Seen = { $response: {}, $pageCount: 0 };
  let [last, repeats] = ["", 0];
  for (;;) {
    const { url, query, headers, json } = next(seen);
    const goesOn = seen.$pageCount > 0 && url !== undefined;
    if (goesOn && !url) fail("The answer has no address of a next page. Check when the pagination is complete.");
    const own = {
      ...(goesOn ? { url, query: undefined } : { query: merged(options.query, query) }),
      headers: merged(options.headers, headers),
      ...(json !== undefined && { json: merged(options.json, json) }),
    };
    const [{ json: $response }] = (await request(
      item,
      { ...options, ...own, read: "json", fullResponse: true },
      send,
    )) as [Item];
    const { body } = $response;
    const given = options.fullResponse ? [$response] : [body].flat();
    for (const one of given) items.push({ json: isObject(one) ? one : { data: one } });
    seen = { $response, $pageCount: seen.$pageCount + 1 };
    const isEmpty = !body || (typeof body === "object" && Object.keys(body).length === 0);
    if (seen.$pageCount >= most || (isLast ? isLast(seen) : isEmpty)) return items;
    const mark = fingerprint(body);
    [last, repeats] = [mark, mark === last ? repeats + 1 : 1];
    if (repeats >= SAME_PAGES) fail(`The same page came ${SAME_PAGES} times. Check when the pagination is complete.`);
    if (pauseMs > 0) await global<(ms: number) => Promise<void>>("sleep")(pauseMs);
  }
}

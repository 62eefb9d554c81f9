import { jsonEqual, type Json } from "@/lib/flow/json";
import { approximateBytes, assertFits } from "@/lib/flow/json-size";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import { StepError, stepError } from "@/lib/flow/step-error";
import type { HttpRequest } from "@/lib/host";
import type { StepContext } from "../define-step";
import { ownValue, withLink, withParameter } from "./page-request";
import { pagingFault, paramOf, type Paging } from "./paging-config";
import { addressOf, itemsOf, overlookedPointer, pointerOf, saysLast, type Page } from "./read-page";

/** One request, with its secrets by name and with their values. */
export interface Requests {
  named: HttpRequest;
  real: HttpRequest;
}

/** How far a step has come. Its next try goes on from here. */
type Reading = {
  /** A fallback that asks for something else starts anew. */
  of: string;
  pages: (readonly Json[])[];
  bytes: number;
  /** The address, cursor or number of the page to ask for. `null` for the step's own request. */
  next: Json;
};

const isCounted = ({ type }: Paging) => type === "page" || type === "offset";

function firstNumber(paging: Paging, request: HttpRequest): number {
  const own = ownValue(request, paramOf(paging)) || (paging.type === "page" ? "1" : "0");
  if (/^\d{1,15}$/.test(own)) return Number(own);
  throw stepError("config", `The parameter ${paramOf(paging)} must start at a whole number.`);
}

function requestsFor(next: Json, paging: Paging, { named, real }: Requests): Requests {
  if (next === null) return { named, real };
  const isLinked = paging.type === "link" || paging.type === "url";
  const change = (request: HttpRequest) =>
    isLinked ? withLink(request, named, next as string) : withParameter(request, paramOf(paging), next);
  return { named: change(named), real: change(real) };
}

function advice(paging: Paging): string {
  if (paging.type === "link" || paging.type === "url") return "";
  const param = paramOf(paging);
  return ` Check that the API reads ${param}${param.startsWith("body.") ? "" : `. If it reads that in the body, write body.${param}`}.`;
}

/** Gives the last page, with the items of all as its body. `get` throws for a page that failed. */
export async function paginate(
  paging: Paging,
  first: Requests,
  get: (requests: Requests) => Promise<Page>,
  { host, headway }: Pick<StepContext<unknown>, "host" | "headway">,
): Promise<Page> {
  const fault = pagingFault(paging);
  if (fault) throw stepError("config", fault);
  const { timeoutMs: _, ...asked } = first.named;
  const of = host.digest(stringifyJson([asked, paging] as Json));
  const earlier = headway.kept as Reading | undefined;
  const reading: Reading =
    earlier?.of === of
      ? earlier
      : { of, pages: [], bytes: 0, next: isCounted(paging) ? firstNumber(paging, first.real) : null };
  const { pages } = reading;
  const followed = new Set([jsonToText(reading.next)]);
  const tooMany = () =>
    stepError(
      "config",
      `There are more pages than the ${paging.maxPages} that maxPages allows. Raise it, or ask for more items a page.`,
    );

  /** Gives the next page's place, or `undefined` when this is the last. */
  function nextAfter(page: Page, items: readonly Json[]): Json | undefined {
    if (isCounted(paging)) {
      if (items.length === 0) return undefined;
      if (jsonEqual(items, pages.at(-1)))
        throw stepError("config", `It is the same as the page before.${advice(paging)}`);
      // Only an empty page shows the end, so one more than the limit is asked for.
      if (pages.length >= paging.maxPages) throw tooMany();
      return saysLast(page) ? undefined : (reading.next as number) + (paging.type === "page" ? 1 : items.length);
    }
    const pointer = pointerOf(page, paging);
    const overlooked = pointer === undefined && pages.length === 0 && overlookedPointer(page, paging);
    if (overlooked) {
      const looked = paging.type === "link" ? "no next page in its Link header" : `nothing at ${paging.from}`;
      throw stepError("config", `The answer has ${looked}, and yet ${overlooked} tells of more pages.`);
    }
    if (pointer === undefined || saysLast(page)) return undefined;
    const next = paging.type === "cursor" ? pointer : addressOf(pointer, page, first.real.url);
    if (followed.has(jsonToText(next))) {
      if (items.length === 0) return undefined;
      throw stepError("config", `It leads to a page that was read already.${advice(paging)}`);
    }
    followed.add(jsonToText(next));
    if (pages.length + 1 >= paging.maxPages) throw tooMany();
    return next;
  }

  for (;;) {
    try {
      const page = await get(requestsFor(reading.next, paging, first));
      const items = itemsOf(page, paging);
      const next = nextAfter(page, items);
      if (next === undefined) return { ...page, body: [...pages, items].flat() };
      reading.bytes += approximateBytes(items);
      if (reading.bytes > host.limits.outputBytes)
        assertFits([...pages, items].flat(), host.limits, "The list of all pages' items");
      pages.push(items);
      reading.next = next;
      headway.keep(reading);
    } catch (error) {
      if (!(error instanceof StepError) || pages.length === 0 || error.failure.reason === "needs-server") throw error;
      throw new StepError({ ...error.failure, message: `Page ${pages.length + 1}: ${error.message}` });
    }
  }
}

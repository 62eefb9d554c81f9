// A run keeps only a digest of a large value, and nothing of a credential. A replay sees both, and so can compare them.
import type { CallRequest } from "@/lib/actions/call";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import type { Recording } from "@/lib/flow/schema";
import { describeRequest, mapFields, MASK, maskHeaders, readBody } from "@/lib/recording/describe";
import { digest } from "../../base/digest";
import { mapExchanges } from "./assumptions";

const digestIn = (value: Json) =>
  typeof value === "string" && value.length < 200
    ? /… \(\d+ characters, digest (\w{16})\)$/.exec(value)?.[1]
    : undefined;

const mapHeaders = (request: Json, change: (headers: JsonObject) => JsonObject): Json =>
  isJsonObject(request) && isJsonObject(request.headers) ? { ...request, headers: change(request.headers) } : request;

/** `twin` finds the request at the same place in another recording. */
function mapRequests(
  recording: Recording,
  change: (request: Json, twin: (other: Recording) => Json | undefined) => Json,
): Recording {
  const lists = Object.entries(recording).map(([key, list]) => [
    key,
    list.map(({ sent, calls, ...rest }, at) => ({
      ...rest,
      ...(sent !== undefined && { sent: change(sent, (other) => valueAt(other as Json, [key, at, "sent"])) }),
      ...(calls && {
        calls: calls.map((call, index) => ({
          ...call,
          args: change(call.args, (other) => valueAt(other as Json, [key, at, "calls", index, "args"])),
        })),
      }),
    })),
  ]);
  return Object.fromEntries(lists);
}

/** The form by which the player knows a call. */
export const asRunsKeepIt = (recording: Recording): Recording =>
  mapRequests(recording, (request) => mapHeaders(request, maskHeaders));

/** Enough of a digest to show that a credential changed. */
function withFingerprints(described: Json, input: unknown): Json {
  const given = valueAt(input as Json, ["headers"]);
  const real = new Map(Array.isArray(given) ? (given as [string, Json][]) : Object.entries(given ?? {}));
  return mapHeaders(described, (headers) =>
    mapFields(headers, (value, name) =>
      value === MASK ? `${MASK} x${digest(String(real.get(name))).slice(0, 7)}` : value,
    ),
  );
}

/** Watches one replay. */
export function createDetail() {
  const texts = new Map<string, string>();
  const notes = new Map<Json, Partial<Call>>();

  function remember(text: string): string {
    const hash = digest(text);
    texts.set(hash.slice(0, 16), text);
    return hash;
  }

  function expand(value: Json, name?: string): Json {
    const text = texts.get(digestIn(value) ?? "");
    const whole = text === undefined ? value : parseJson(text, Infinity);
    if (name === undefined) return isJsonObject(whole) ? mapFields(whole, expand) : whole;
    return name === "body" && text !== undefined ? readBody(whole, Infinity) : whole;
  }
  const inFull = (recording: Recording) => mapRequests(recording, (request) => expand(request));

  return {
    digest: remember,
    inFull,
    describe: (sent: JsonObject) => withFingerprints(describeRequest(sent, remember), sent),
    /** A replay answers at once, so the times that count are the recorded ones. */
    noteCall({ described, input }: CallRequest, { afterMs = 0, durationMs = 0 }: Partial<Call> = {}) {
      notes.set(described(), { args: withFingerprints(described(), input), afterMs, durationMs });
    },
    complete: (recording: Recording) =>
      inFull(
        mapExchanges(recording, (exchange) =>
          exchange.calls
            ? { ...exchange, calls: exchange.calls.map((call) => ({ ...call, ...notes.get(call.args) })) }
            : exchange,
        ),
      ),
  };
}

/**
 * Takes from a replay what a stored recording does not state: a masked header, and an answer's body type.
 * With `andLarge` also what it has only a digest of, which is right only where the replay is of the flow as it ran.
 */
export function withGapsFilled(stored: Recording, played: Recording, andLarge = false): Recording {
  const fill = (value: Json, other: Json | undefined) =>
    other !== undefined && (value === MASK || (andLarge && digestIn(value))) ? other : value;
  return mapRequests(stored, (request, twinIn) => {
    const twin = twinIn(played);
    if (!isJsonObject(request) || !isJsonObject(twin)) return fill(request, twin);
    const { bodyType, unheard } = twin;
    const unstated = bodyType !== undefined && !("bodyType" in request) && { bodyType, ...(unheard && { unheard }) };
    return mapHeaders(
      { ...mapFields(request, (value, name) => fill(value, valueAt(twin, [name]))), ...unstated },
      (headers) => mapFields(headers, (value, name) => fill(value, valueAt(twin, ["headers", name]))),
    );
  });
}

import pLimit from "p-limit";
import { z } from "zod";
import { refusalResponse, type WireResponse } from "@/lib/script/network";
import type { Egress } from "./egress";
import { Refusal } from "@/lib/actions/network-access";
import { method, type Capability } from "./capability";
import { headersSchema, toWireBody, wireBodySchema } from "./wire";

/** Each response is held whole, so this bounds the server's memory for one script. Further requests wait their turn. */
const REQUESTS_AT_ONCE = 16;

const requestSchema = z.object({
  id: z.int(),
  url: z.string(),
  method: z.string(),
  headers: headersSchema,
  body: wireBodySchema.optional(),
  redirect: z.enum(["follow", "manual", "error"]),
});

export const fetchCapability =
  (egress: Egress): Capability =>
  ({ grants, counts, signal }) => {
    const inTurn = pLimit(REQUESTS_AT_ONCE);
    const inFlight = new Map<number, AbortController>();
    signal.addEventListener("abort", () => inFlight.forEach((request) => request.abort()));
    return {
      fetch: method(requestSchema, async ({ id, ...request }): Promise<WireResponse> => {
        if (inFlight.has(id)) throw new Error("A request with this id is in flight.");
        counts.fetchCount++;
        const aborter = new AbortController();
        inFlight.set(id, aborter);
        try {
          const response = await inTurn(() => egress.send({ ...request, access: grants.network }, aborter.signal));
          return { ...response, headers: [...response.headers], body: toWireBody(response.body) };
        } catch (error) {
          if (error instanceof Refusal) return refusalResponse(request.url, error.message);
          throw error;
        } finally {
          inFlight.delete(id);
        }
      }),
      "fetch.abort": method(z.object({ id: z.int() }), ({ id }) => {
        inFlight.get(id)?.abort();
        return null;
      }),
    };
  };

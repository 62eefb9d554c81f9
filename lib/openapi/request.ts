import { valueAt, type JsonObject } from "@/lib/flow/json";
import type { Operation, Parameter } from "./operation";
import { inHeader, inPath, joinPairs, pairsOf } from "./serialise";

/** The address, relative to the API's, and the headers. `params` has every parameter that must be given. */
export function placeParams({ path, parameters, accept }: Operation, params: JsonObject) {
  const valueOf = ({ key, required, schema }: Parameter) =>
    valueAt(params, [key]) ?? (required ? schema.default : undefined) ?? null;
  const given = (place: Parameter["in"]) => parameters.filter((one) => one.in === place && valueOf(one) !== null);
  const pairsIn = (place: Parameter["in"]) => given(place).flatMap((one) => pairsOf(one.name, valueOf(one), one));

  const segments = new Map(given("path").map((one) => [one.name, inPath(one, valueOf(one))]));
  // A document cannot give a path twice, so some tell operations apart by a fragment, which is not sent.
  const filled = path.replace(/#.*/, "").replace(/\{([^{}]+)\}/g, (whole, name: string) => segments.get(name) ?? whole);
  const query = joinPairs(pairsIn("query"));
  const cookie = joinPairs(pairsIn("cookie"), "; ");
  const headers: Record<string, string> = {
    ...(accept && { accept }),
    ...(cookie && { cookie }),
    ...Object.fromEntries(given("header").map((one) => [one.name.toLowerCase(), inHeader(one, valueOf(one))])),
  };
  return { url: query ? `${filled}${filled.includes("?") ? "&" : "?"}${query}` : filled, headers };
}

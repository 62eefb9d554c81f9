import type { Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, Entries, js } from "../source";
import { appScript, hooked, limitOf, pathOf, requesting } from "./app";

function customerOf(fields: Parameters) {
  const metadata = fields
    .list("metadata.metadataProperties")
    .map((one): [unknown, unknown] => [one.value("key", ""), one.value("value", "")]);
  return {
    ...fields.pick("name", "email", "phone", "description"),
    metadata: metadata.length > 0 ? new Entries(metadata) : undefined,
  };
}

function listing(parameters: Parameters, url: string): string {
  const query = { ...parameters.group("filters").pick("email"), limit: 100, starting_after: code("found.at(-1)?.id") };
  return `const [found, limit] = [[], ${js(limitOf(parameters, 50))} ?? Infinity];
for (let hasMore = true; hasMore && found.length < limit; ) {
  const [{ json }] = ${requesting({ url, query })};
  found.push(...json.data);
  hasMore = json.has_more;
}
return found.slice(0, limit).map((json) => ({ json }));`;
}

function workOf(parameters: Parameters): string {
  const resource = parameters.choice("resource", ["balance", "customer", "charge"]);
  const more = resource === "customer" ? ["create", "update", "delete"] : [];
  const way = parameters.choice("operation", ["get", "getAll", ...more]);
  if (resource === "balance") return `return ${requesting({ url: "balance" })};`;
  if (way === "getAll") return listing(parameters, `${resource}s`);
  if (way === "create") {
    const form = { ...customerOf(parameters.group("additionalFields")), name: parameters.value("name", "") };
    return `return ${requesting({ method: "POST", url: "customers", form })};`;
  }
  const url = pathOf(`${resource}s`, [parameters.value(`${resource}Id`, "")]);
  if (way === "update")
    return `return ${requesting({ method: "POST", url, form: customerOf(parameters.group("updateFields")) })};`;
  return `return ${requesting({ method: way === "delete" ? "DELETE" : undefined, url })};`;
}

export const stripe: Converter = {
  label: "Stripe",
  types: ["stripe"],
  versions: [1],
  becomes: "Customers, reading charges, and the balance",
  convert: (parameters, context) => appScript("stripe", context, "Stripe", workOf(parameters)),
};

export const stripeTrigger: Converter = {
  label: "Stripe Trigger",
  types: ["stripeTrigger"],
  versions: [1],
  becomes: "A webhook that checks Stripe's signature",
  isTrigger: true,
  convert(parameters, { needs }) {
    needs(
      "After publishing, add the webhook's address as an endpoint in Stripe, and choose its signing secret in the trigger.",
    );
    const config = { auth: { type: "stripe", secret: "" }, dedupeKey: "{{input.id}}" };
    return hooked(config, [parameters.raw("events") ?? []].flat(), "$json.type === kind", "$input.all()");
  },
};

import type { JsonObject } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import { unknownOperationMessage } from "@/lib/openapi/arguments";
import { argumentsSchema } from "@/lib/openapi/operation";
import type { Offer } from "@/lib/steps/agent/actions";
import { EVERY_OPERATION, operationIn } from "@/lib/steps/agent/tool-names";
import type { Performance } from "../performer";

/** OpenAI's limit. */
const MAX_TOOLS = 128;
const MAX_DESCRIPTION_LENGTH = 1024;

function assertFew(count: number): void {
  if (count > MAX_TOOLS)
    throw stepError("config", `This would offer the model ${count} tools, and the limit is ${MAX_TOOLS}. Name fewer.`);
}

async function offersOf(tool: string, { world }: Performance): Promise<Offer[]> {
  const named = operationIn(tool);
  if (!named) return [{ tool, ...(await world.describeTool(tool)) }];
  const { connection, operation } = named;
  const api = await world.api(connection);
  const ids = operation === EVERY_OPERATION ? api.summaries.map(({ id }) => id) : [operation];
  assertFew(ids.length);
  return (ids.length > 0 ? ids : [operation]).map((id) => {
    const found = api.operation(id);
    if (!found) throw stepError("config", unknownOperationMessage(connection, id, api.summaries));
    return {
      tool: `${connection}.${id}`,
      description: [found.summary, found.description].filter(Boolean).join("\n").slice(0, MAX_DESCRIPTION_LENGTH),
      parameters: api.mcp?.schemaOf(id) ?? (argumentsSchema(found) as JsonObject),
    };
  });
}

export async function describeTools(tools: string[], performance: Performance): Promise<Offer[]> {
  const offers = new Map<string, Offer>();
  for (const tool of tools) for (const offer of await offersOf(tool, performance)) offers.set(offer.tool, offer);
  assertFew(offers.size);
  return [...offers.values()];
}

import { createParser } from "eventsource-parser";
import { z } from "zod";

const count = z.int().nonnegative().max(1e9).optional().catch(undefined);
const usage = z
  .object({
    prompt_tokens: count,
    completion_tokens: count,
    input_tokens: count,
    output_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
  })
  .optional()
  .catch(undefined);
const holder = z.object({ usage }).optional().catch(undefined);

/** Counts stand at the top of an answer, or in the message or the response that an event carries. */
const reportSchema = z.object({ usage, message: holder, response: holder }).catch({});

/** Finds the provider's own counts in an answer of any of the APIs, which is fed as it arrives. */
export function createTokenCounter(isStream: boolean) {
  // A stream's counts are running totals, and an event may leave out those that have not changed.
  const seen: NonNullable<z.infer<typeof usage>> = {};

  function read(json: string): void {
    if (!json.includes('"usage"')) return;
    try {
      const report = reportSchema.parse(JSON.parse(json));
      const counts = report.usage ?? report.message?.usage ?? report.response?.usage ?? {};
      Object.assign(seen, Object.fromEntries(Object.entries(counts).filter(([, tokens]) => tokens)));
    } catch {
      // What is not JSON holds no counts. It is passed on all the same.
    }
  }

  return {
    /** Takes the pieces of a stream, or the whole of another answer. */
    feed: isStream ? createParser({ onEvent: ({ data }) => read(data) }).feed : read,
    totals: () => ({
      // Anthropic counts cached input apart, where OpenAI includes it.
      inputTokens:
        seen.prompt_tokens ??
        (seen.input_tokens ?? 0) + (seen.cache_creation_input_tokens ?? 0) + (seen.cache_read_input_tokens ?? 0),
      outputTokens: seen.completion_tokens ?? seen.output_tokens ?? 0,
    }),
  };
}

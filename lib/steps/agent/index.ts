import { Sparkles } from "lucide";
import { targets } from "@/lib/actions/targets";
import type { JsonObject } from "@/lib/flow/json";
import { schemaFault } from "@/lib/flow/json-schema";
import { jsonToText } from "@/lib/flow/json-text";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillText, fillValue } from "@/lib/flow/template";
import { requireFile } from "@/lib/host/files";
import { defineStep, type StepContext } from "../define-step";
import { problemIf, requireText } from "../problems";
import { triggerConfigOf } from "../trigger";
import { addToSession, describeTools, readSession, type Opening } from "./actions";
import { agentConfig, type AgentConfig } from "./config";
import { converse } from "./converse";
import { exampleOfSchema } from "./schema";
import { isAmong, targetsOfTool, withModelNames } from "./tool-names";

/** Settings that are not in use are left out, so that a recording shows only what matters. */
function openingOf(config: AgentConfig, scope: Scope): Opening {
  const { connection, api, json, schema, temperature, maxTokens } = config;
  const system = fillText(config.system, scope);
  const files = [fillValue(config.files ?? null, scope)].flat(2).filter((file) => file !== null && file !== "");
  return {
    connection,
    model: fillText(config.model, scope),
    prompt: fillText(config.prompt, scope),
    json,
    ...(api !== "openai-chat" && { api }),
    ...(system && { system }),
    ...(files.length > 0 && { files: files.map((file) => requireFile(file, "What is in Files")) }),
    ...(schema && { schema }),
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens !== undefined && { maxTokens }),
  };
}

function sessionOf({ session }: AgentConfig, scope: Scope): string | undefined {
  if (!session.trim()) return undefined;
  const value = jsonToText(fillValue(session.trim(), scope) ?? "");
  if (value.trim()) return value;
  throw stepError("template", "The session is empty in this run, and all such runs would share one history.");
}

/** A slip of the pen here would let a tool run unasked. */
function unknownInAskBefore({ askBefore }: AgentConfig, tools: readonly string[]): string | undefined {
  const odd = askBefore.find((name) => !isAmong(tools, name) && !tools.some((tool) => isAmong([name], tool)));
  return odd === undefined ? undefined : `"${odd}" is under Ask before, and is not one of this step's tools.`;
}

async function offersOf({ config, call }: StepContext<AgentConfig>) {
  const offers = config.tools.length > 0 ? await call(describeTools, { tools: config.tools }) : [];
  const fault = unknownInAskBefore(
    config,
    offers.map(({ tool }) => tool),
  );
  if (fault) throw stepError("config", fault);
  return withModelNames(offers);
}

export const agent = defineStep({
  kind: "agent",
  label: "Agent",
  description: "Ask a language model, which may use tools",
  icon: { shape: Sparkles, tone: "accent" },
  group: "Connect",
  keywords: [
    ...["ai", "llm", "model", "openai", "anthropic", "claude", "prompt", "chat", "gpt", "mcp"],
    ...["summarise", "summarize", "classify"],
  ],
  config: agentConfig,
  initial: (flow): JsonObject =>
    triggerConfigOf(flow).type === "chat" ? { prompt: "{{input.message}}", session: "{{input.session}}" } : {},
  reach: ({ connection, tools }) => [...targets("connection", connection), ...tools.flatMap(targetsOfTool)],
  summary: ({ model, prompt }) => [model, prompt].filter(Boolean).join(" · ") || "No prompt yet",
  check: (config) => [
    ...requireText(config.connection, "connection", "Choose the connection to the model."),
    ...requireText(config.model, "model", "Name the model."),
    ...requireText(config.prompt, "prompt", "Write the prompt."),
    ...problemIf(config.schema && schemaFault(config.schema), {
      code: "INVALID_SETTING",
      field: "schema",
      severity: "fatal",
    }),
    ...problemIf(unknownInAskBefore(config, config.tools), {
      code: "INVALID_SETTING",
      field: "askBefore",
      severity: "fatal",
    }),
  ],
  suspends: ({ askBefore }) => (askBefore.length > 0 ? "waits for approvals" : undefined),
  sends: (config, scope) => openingOf(config, scope) as JsonObject,
  sampleOutput: ({ schema, json }) => (schema ? exampleOfSchema(schema) : json ? undefined : "The model's reply"),
  async run(context) {
    const { config, scope, call } = context;
    const opening = openingOf(config, scope);
    const session = sessionOf(config, scope);
    const offers = await offersOf(context);
    const history = session === undefined ? [] : await call(readSession, { session });
    if (history.length > 0) opening.history = history;
    if (offers.size > 0)
      opening.tools = [...offers].map(([name, { description, parameters }]) => ({ name, description, parameters }));
    const { output, text } = await converse(context, opening, offers);
    if (session !== undefined) await call(addToSession, { session, prompt: opening.prompt, reply: text });
    return { output };
  },
});

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MODEL_APIS, type ModelApi, type ModelSettings } from "@/lib/sdk/integrations";

/** Where a jail finds the gateway. */
export interface GatewayAddress {
  url: string;
  token: string;
}

export const TOKEN_VARIABLE = "RUNNEL_GATEWAY_TOKEN";

interface Agent {
  /** The npm package that its makers publish. */
  package: string;
  apis: readonly ModelApi[];
  /** Points it at the gateway, and turns off its updates and telemetry. guest/launch.sh does the rest. */
  environment(models: ModelSettings, gateway: GatewayAddress): Record<string, string>;
}

const OPENCODE_PROVIDERS: Record<ModelApi, string> = {
  "openai-chat": "@ai-sdk/openai-compatible",
  "openai-responses": "@ai-sdk/openai",
  anthropic: "@ai-sdk/anthropic",
};

/** Unless told, it asks for 32,000 tokens, which many models refuse. A context of 0 is its own word for unknown. */
const OPENCODE_LIMIT = { context: 0, output: 8192 };

const PI_APIS: Record<ModelApi, string> = {
  "openai-chat": "openai-completions",
  "openai-responses": "openai-responses",
  anthropic: "anthropic-messages",
};

const CLAUDE_MODEL_VARIABLES = ["MODEL", "DEFAULT_OPUS_MODEL", "DEFAULT_SONNET_MODEL", "DEFAULT_HAIKU_MODEL"];

/** By the name of their command. */
export const AGENTS = {
  opencode: {
    package: "opencode-ai",
    apis: MODEL_APIS,
    environment: (models, { url, token }) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: `runnel/${models.default}`,
        small_model: `runnel/${models.default}`,
        enabled_providers: ["runnel"],
        share: "disabled",
        provider: {
          runnel: {
            npm: OPENCODE_PROVIDERS[models.api],
            options: { baseURL: `${url}/v1`, apiKey: token },
            models: Object.fromEntries(models.names.map((name) => [name, { limit: OPENCODE_LIMIT }])),
          },
        },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    }),
  },
  pi: {
    package: "@earendil-works/pi-coding-agent",
    apis: MODEL_APIS,
    environment: ({ api, names }, { url }) => ({
      RUNNEL_PI_MODELS: JSON.stringify({
        providers: {
          runnel: {
            baseUrl: api === "anthropic" ? url : `${url}/v1`,
            api: PI_APIS[api],
            // A command, so that the token is not written to a file that a kept sandbox would hold.
            apiKey: `!printenv ${TOKEN_VARIABLE}`,
            models: names.map((id) => ({ id })),
          },
        },
      }),
      PI_OFFLINE: "1",
    }),
  },
  claude: {
    package: "@anthropic-ai/claude-code",
    apis: ["anthropic"],
    environment: (models) => ({
      // It has models of its own in mind for small jobs, which the project may not list.
      ...Object.fromEntries(CLAUDE_MODEL_VARIABLES.map((name) => [`ANTHROPIC_${name}`, models.default])),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
  },
  codex: {
    package: "@openai/codex",
    apis: ["openai-responses"],
    environment: (models, { url }) => ({
      RUNNEL_CODEX_CONFIG: [
        `model = "${models.default}"`,
        'model_provider = "runnel"',
        // Its own sandbox needs namespaces, which the jail around it does not give.
        'sandbox_mode = "danger-full-access"',
        'approval_policy = "never"',
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "features.plugins = false",
        `model_providers.runnel = { name = "Runnel", base_url = "${url}/v1", env_key = "${TOKEN_VARIABLE}" }`,
      ].join("\n"),
    }),
  },
} satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

/** Every agent, with the version that `agentsDir` holds of it, or `null`. */
export const listAgents = (agentsDir: string) =>
  Promise.all(
    AGENT_NAMES.map(async (name) => ({
      name,
      apis: [...AGENTS[name].apis],
      version: await readFile(join(agentsDir, name, "node_modules", AGENTS[name].package, "package.json"), "utf8").then(
        (text) => (JSON.parse(text) as { version: string }).version,
        () => null,
      ),
    })),
  );

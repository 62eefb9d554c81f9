import { z } from "zod";
import { ERROR_PORT } from "@/lib/flow/graph";
import { isJsonObject } from "@/lib/flow/json";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { LANGUAGES, RUNTIMES, type Runtime } from "@/lib/script/job";
import { defaultRuntime } from "@/lib/script/runtimes";
import { STYLE_IDS } from "@/lib/script/styles";
import { field } from "../field";

const networkAccessSchema = z.union([z.enum(["off", "on"]), z.object({ allowedHostnames: z.array(z.string()) })], {
  error: 'Expected "off", "on" or {"allowedHostnames": [...]}',
});

const portName = z
  .string()
  .regex(/^[^"\\\p{Cc}]{1,40}$/u, "An output's name has 1 to 40 characters, and no double quote or backslash.")
  .refine((name) => name !== ERROR_PORT, `Every step already has a port "${ERROR_PORT}".`);

const names = z.array(z.string());

const source = z.string({
  error: ({ input }) =>
    isJsonObject(input) && input.file
      ? "This script is in a file of its own, which only the command line reads. Upload the flow with runnel push"
      : undefined,
});

export const codeConfig = z.object({
  language: field(z.enum(LANGUAGES).default("javascript"), { label: "Language", control: "none" }),
  style: field(z.enum(STYLE_IDS).default("transform"), {
    label: "Style",
    control: "none",
    help: "Which names the script sees, and how it gives its value.",
  }),
  each: field(z.boolean().default(false), {
    label: "Run for each item",
    control: "switch",
    help: "In the n8n style, the script runs once for each item and returns one item.",
  }),
  outputs: field(z.array(portName).min(1).max(100).optional(), {
    label: "Outputs",
    control: "none",
    help: "In the n8n style, makes the step route items as a node does: each leaves by its port, or else by the first, and no items stop a branch.",
  }),
  merges: field(z.boolean().optional(), {
    label: "Take all edges together",
    control: "switch",
    help: "With outputs, the script gets the items of all its edges at once. Otherwise it runs once for each edge.",
  }),
  once: field(z.boolean().optional(), {
    label: "Only the first item",
    control: "switch",
    help: "With outputs, the script gets only the first item.",
  }),
  alwaysOutput: field(z.boolean().optional(), {
    label: "Always give an item",
    control: "switch",
    help: "With outputs, an empty item leaves by the first port when no other does.",
  }),
  timeZone: field(z.string().default("UTC"), {
    label: "Time zone",
    control: "time-zone",
    help: "In the n8n style, that of DateTime, $now and $today. Date stays in UTC.",
  }),
  runtime: field(z.enum(RUNTIMES).optional(), {
    label: "Runtime",
    control: "none",
    help: "By default quickjs, and for Python pyodide.",
  }),
  code: field(source.default(""), { label: "Code", control: "none", help: "The source. It is never a template." }),
  codeFrom: field(z.string().nullish(), {
    label: "Script Variable",
    control: "template",
    help: "A template that gives the source, used in place of code.",
    placeholder: "{{generated_code}}",
    ownVariablesOnly: true,
  }),
  scriptId: field(z.string().nullish(), {
    label: "Saved script",
    control: "none",
    help: "A saved script, used in place of code.",
  }),
  timeoutMs: field(z.number().positive().optional(), {
    label: "Timeout (ms)",
    control: "number",
    help: "By default the style's. Too large a value is clamped.",
  }),
  memoryMb: field(z.number().positive().optional(), {
    label: "Memory limit (MB)",
    control: "number",
    help: "By default the style's. Too large a value is clamped.",
  }),
  networkAccess: field(networkAccessSchema.default("off"), { label: "Network Access", control: "none" }),
  input: field(jsonObjectSchema.default({}), {
    label: "Extra input",
    control: "template-values",
    help: "Merged into $data, or given to main in the arguments style.",
  }),
  allowedEnvVars: field(names.default([]), {
    label: "Public variables",
    control: "none",
    help: "The server's AUTOMATE_PUBLIC_ variables that $env holds.",
  }),
  tools: field(names.default([]), {
    label: "Tools",
    control: "none",
    help: "Those that the script may call, through tools of the runnel module.",
  }),
  collections: field(names.optional(), {
    label: "Collections",
    control: "none",
    help: "Those that the script may touch. In the script style, all by default.",
  }),
  connections: field(names.default([]), {
    label: "Connections",
    control: "none",
    help: "Those that the script may use, through connection(name) of the runnel module. It never sees their credentials.",
  }),
  packageJson: field(z.union([z.string(), jsonObjectSchema]).optional(), {
    label: "Package.json",
    control: "none",
    help: "npm packages to install first.",
  }),
  requirements: field(z.union([z.string(), names]).optional(), {
    label: "Requirements",
    control: "none",
    help: "Python packages to install first.",
  }),
  persistSandbox: field(z.boolean().default(false), {
    label: "Persist Sandbox",
    control: "switch",
    help: "Keeps the sandbox, and writes its id to state._sandboxId.",
  }),
  reuseSandboxId: field(z.string().optional(), {
    label: "Reuse Sandbox ID",
    control: "template",
    help: "Runs in a sandbox that an earlier step kept.",
    placeholder: "{{_sandboxId}}",
    ownVariablesOnly: true,
  }),
  inference: field(z.boolean().default(false), {
    label: "Model access",
    control: "switch",
    help: "Lets the container reach the project's models.",
  }),
});
export type CodeConfig = z.infer<typeof codeConfig>;

export const runtimeOf = ({ runtime, language }: Pick<CodeConfig, "runtime" | "language">): Runtime =>
  runtime ?? defaultRuntime(language);

export const PUBLIC_ENV_PREFIX = "AUTOMATE_PUBLIC_";
export const SANDBOX_ID_KEY = "_sandboxId";

/** Why the step may not list these variables, or `undefined` if it may. */
export function refusedEnvMessage(allowedEnvVars: string[]): string | undefined {
  const refused = allowedEnvVars.filter((name) => !name.startsWith(PUBLIC_ENV_PREFIX));
  return refused.length > 0
    ? `A script may not read ${refused.join(", ")}: only variables whose names begin with ${PUBLIC_ENV_PREFIX} can be listed.`
    : undefined;
}

import type { Json, JsonObject } from "@/lib/flow/json";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Language, ScriptJob, ScriptResult } from "@/lib/script/job";

export interface HttpRequest {
  method: string;
  /** Relative to the connection's base URL, when there is a connection. */
  url: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  /** The name of a connection, whose credentials the host adds. */
  connection?: string;
  /** The secrets that went into the request. Each may be sent only to its own hosts. */
  secrets: string[];
}

/** The host has already masked every secret in it. */
export interface HttpResponse {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
}

export interface WebhookReply {
  status: number;
  headers: Record<string, string>;
  bodyType: "json" | "text" | "base64";
  body: Json;
}

export interface SavedScript {
  name: string;
  code: string;
  language: Language;
  style: string;
  max_cpu_ms: number;
  max_memory_mb: number;
  allowed_hosts: string[];
}

/** What a run knows of its project. A look-up throws a `StepError` that names what is missing. */
export interface Project {
  /** The longest that a step in the `script` style may take. */
  scriptQuotaMs: number;
  savedScript(id: string): Promise<SavedScript>;
  secret(name: string): Promise<string>;
  /** `{id, name, baseUrl, …}` for each, without credentials. */
  connections(names: string[]): Promise<JsonObject[]>;
}

export const DEFAULT_SCRIPT_QUOTA_MS = 5000;

/**
 * The world outside the engine, for one run. The server and the preview each supply one.
 * What a preview cannot do throws a `StepError` with the reason `needs-server`.
 */
export interface Host {
  limits: SizeLimits;
  project: Project;
  /** Rejects only when the signal aborts. */
  runScript(job: ScriptJob, signal: AbortSignal): Promise<ScriptResult>;
  /** Resolves for any status. Throws a `StepError` when there is no response, or the address is refused. */
  http(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
  /** Answers the waiting webhook call. False if that call was already answered. */
  respond(reply: WebhookReply): boolean;
  /** The values of those of these public variables that are set. */
  publicEnv(names: string[]): Promise<Record<string, string>>;
}

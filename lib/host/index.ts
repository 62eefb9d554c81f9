import type { Bridge, Caller, CallRequest } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import type { FileContent, FileValue } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Repeat } from "@/lib/flow/readings";
import type { StepRecord } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import type { Language, ScriptJob, ScriptResult } from "@/lib/script/job";
import type { Files } from "./files";

export interface HttpRequest {
  method: string;
  /** Relative to the connection's base URL, when there is a connection. */
  url: string;
  headers: Record<string, string>;
  body?: string;
  /** Either of these stands in place of `body`. */
  file?: FileValue;
  multipart?: [name: string, value: string | FileValue][];
  /** An answer that is a file is stored as it arrives. */
  storesFile?: boolean;
  timeoutMs: number;
  /** The name of a connection, whose credentials the host adds. */
  connection?: string;
  /** The secrets that went into the request. Each may be sent only to its own hosts. */
  secrets: string[];
  stopsAtRedirect?: boolean;
  /** One page of a list. Its answer says where it came from. */
  isPage?: boolean;
}

/** The host has already masked every secret in it. */
export interface HttpResponse {
  status: number;
  /** Names in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
  url?: string;
  /** Where it was stored. `body` is then empty. */
  file?: FileContent;
}

export interface WebhookReply {
  status: number;
  headers: Record<string, string>;
  bodyType: "json" | "text" | "base64" | "file";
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
  collections?: string[];
  tools?: string[];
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
 * The world outside the engine, for one run. The server, replay and the preview each supply one.
 * What a preview cannot do throws a `StepError` with the reason `needs-server`.
 */
export interface Host {
  limits: SizeLimits;
  project: Project;
  files: Files;
  /** Rejects only when the signal aborts, or with a `Halt` that `bridge` gave, which the script must not be told of. */
  runScript(job: ScriptJob, signal: AbortSignal, bridge: Bridge): Promise<ScriptResult>;
  /** Answers a call of a step or a script: the server performs it, and replay and the preview play a recording. */
  call(caller: Caller, request: CallRequest): Promise<Payload>;
  /**
   * How a step ended, for one that fails with the reason `needs-server`.
   * One with an `error` and no `port` is the step's own failure, and goes through its error handling.
   */
  standIn?(place: StepPlace): Partial<StepRecord> | undefined;
  /** The times and random values for the script of this step that starts as number `script`, where a recording is played. */
  repeat?(place: StepPlace, script: number): Repeat;
  /** Set where the answers are recorded ones, which no waiting can change. */
  skipsWaits?: boolean;
  /** SHA-256, in hex. */
  digest(text: string): string;
  /** Answers the waiting webhook call. False if that call was already answered. */
  respond(reply: WebhookReply): boolean;
  /** The values of those of these public variables that are set. */
  publicEnv(names: string[]): Promise<Record<string, string>>;
}

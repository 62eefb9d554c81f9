import { availableParallelism, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { z } from "zod";
import { DEFAULT_SIZE_LIMITS as DEFAULTS, MEGABYTE } from "@/lib/flow/limits";
import { LOG_LEVELS } from "./log";
import { StartupError } from "./startup-error";

function whole(min: number, max: number) {
  const error = `a whole number from ${min} to ${max}`;
  return z.coerce.number(error).int(error).min(min, error).max(max, error);
}

function megabytes(defaultBytes: number) {
  // A string in V8 holds at most 512 MB.
  const error = "a number of megabytes, above 0 and at most 500";
  return z.coerce
    .number(error)
    .positive(error)
    .max(500, error)
    .transform((count) => Math.ceil(count * MEGABYTE))
    .default(defaultBytes);
}

const hostList = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .refine(
    (hosts) => hosts.every((host) => !host.includes("/")),
    "a comma-separated list of hosts, without http:// or a path",
  )
  .default([]);

/** A container's files are in memory too, so by default each can take 2 GB. */
const DEFAULT_MAX_CONTAINERS = Math.max(2, Math.min(4 * availableParallelism(), Math.floor(totalmem() / 2 ** 31)));

const ORIGIN = "an address with no path, such as https://flows.example.com";

const POSTGRES_URL =
  "an address such as postgresql://user:password@host/runnel, with any special character of the password percent-encoded";
/** Their values are never shown. */
const SECRET_NAMES = /_(TOKEN|KEY)$|^DATABASE_URL$/;

export const environmentSchema = z.object({
  PORT: whole(0, 65535).default(3000),
  RUNNEL_HOST: z.string().default("127.0.0.1"),
  RUNNEL_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: ORIGIN, abort: true })
    .refine((url) => new URL(url).pathname === "/", ORIGIN)
    .transform((url) => new URL(url).origin)
    .optional(),
  RUNNEL_ALLOWED_HOSTS: hostList,
  RUNNEL_DATA_DIR: z.string().default(".runnel"),
  RUNNEL_KEY_LOST: z.stringbool("true or false").default(false),
  RUNNEL_ADMIN_TOKEN: z.string().optional(),
  DATABASE_URL: z
    .string()
    // An address with a user and no host names a Unix socket.
    .refine((url) => /^postgres(ql)?:\/\//i.test(url) && URL.canParse(url.replace("@/", "@host/")), POSTGRES_URL)
    .optional(),
  RUNNEL_SECRET_KEY: z.string().min(32, "at least 32 characters long, as from `openssl rand -base64 32`").optional(),
  RUNNEL_METRICS_TOKEN: z.string().optional(),
  RUNNEL_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, `one of ${LOG_LEVELS.join(", ")}`))
    .default("info"),
  RUNNEL_TAKEOVER_SECONDS: whole(2, 3600).default(30),
  RUNNEL_ALLOW_PRIVATE_HOSTS: hostList,
  HTTPS_PROXY: z.string().optional(),
  HTTP_PROXY: z.string().optional(),
  NO_PROXY: z.string().optional(),
  DAYTONA_API_KEY: z.string().optional(),
  DAYTONA_API_URL: z
    .url({ protocol: /^https?$/, error: "an address such as https://app.daytona.io/api" })
    .default("https://app.daytona.io/api"),
  DAYTONA_TARGET: z.string().optional(),
  DAYTONA_SNAPSHOT: z.string().optional(),
  RUNNEL_MAX_RUNNERS: whole(1, 1024).optional(),
  RUNNEL_MAX_CONTAINERS: whole(1, 1024).default(DEFAULT_MAX_CONTAINERS),
  RUNNEL_CONTAINER_DISK_MB: whole(1, 1_000_000).default(1024),
  RUNNEL_CONTAINER_PROCESSES: whole(32, 32_768).default(256),
  RUNNEL_CONTAINER_IDLE_HOURS: whole(1, 720).default(24),
  RUNNEL_CONTAINER_STORE_MB: whole(1, 100_000_000).default(4096),
  RUNNEL_CONTAINER_PYTHON: z.string().optional(),
  RUNNEL_MAX_ACTIVE_RUNS: whole(1, 100_000).default(256),
  RUNNEL_MAX_QUEUED_RUNS: whole(0, 1_000_000).default(1000),
  RUNNEL_MAX_IN_FLIGHT_MB: whole(1, 1_000_000).default(96),
  RUNNEL_FORM_POSTS_A_MINUTE: whole(1, 1_000_000).default(30),
  RUNNEL_FORM_FILES_MB: whole(1, 100_000_000).default(5120),
  RUNNEL_RETENTION_DAYS: whole(1, 36_500).default(30),
  RUNNEL_SHUTDOWN_SECONDS: whole(0, 3600).default(25),
  RUNNEL_MAX_REQUEST_MB: megabytes(DEFAULTS.requestBytes),
  RUNNEL_MAX_RESPONSE_MB: megabytes(DEFAULTS.responseBytes),
  RUNNEL_MAX_OUTPUT_MB: megabytes(DEFAULTS.outputBytes),
  RUNNEL_MAX_FILE_MB: whole(1, 1_000_000).default(1024),
  RUNNEL_MAX_CODE_MB: megabytes(DEFAULTS.codeBytes),
  RUNNEL_MAX_JSON_DEPTH: whole(16, 1000).default(DEFAULTS.jsonDepth),
  RUNNEL_MAX_JSON_VALUES: whole(1000, 100_000_000).default(DEFAULTS.jsonValues),
  RUNNEL_MAX_STEPS: whole(1, 100_000).default(DEFAULTS.steps),
  RUNNEL_MAX_LOOP_ITEMS: whole(1, 10_000_000).default(DEFAULTS.loopItems),
});

export type Environment = Record<string, string | undefined>;

/** Every setting, checked. A variable that is empty counts as unset. Throws `StartupError`. */
export function readSettings(environment: Environment) {
  const trimmed = Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]);
  const { data: env, error } = environmentSchema.safeParse(Object.fromEntries(trimmed));
  if (!env) {
    const name = String(error.issues[0]?.path[0]);
    const given = SECRET_NAMES.test(name) ? "" : ` is "${environment[name]}", but it`;
    throw new StartupError(`${name}${given} must be ${error.issues[0]?.message}.`);
  }
  const dataDir = resolve(env.RUNNEL_DATA_DIR);
  return {
    port: env.PORT,
    host: env.RUNNEL_HOST,
    publicUrl: env.RUNNEL_PUBLIC_URL,
    allowedHosts: env.RUNNEL_ALLOWED_HOSTS,
    dataDir,
    wheelsDir: join(dataDir, "wheels"),
    agentsDir: join(dataDir, "agents"),
    daytona: {
      apiKey: env.DAYTONA_API_KEY,
      apiUrl: env.DAYTONA_API_URL,
      target: env.DAYTONA_TARGET,
      snapshot: env.DAYTONA_SNAPSHOT,
    },
    isKeyLost: env.RUNNEL_KEY_LOST,
    adminToken: env.RUNNEL_ADMIN_TOKEN,
    databaseUrl: env.DATABASE_URL,
    /** With PostgreSQL, a process may only answer requests, or only carry out runs. */
    isServer: true,
    isWorker: true,
    takeoverMs: env.RUNNEL_TAKEOVER_SECONDS * 1000,
    metricsToken: env.RUNNEL_METRICS_TOKEN,
    logLevel: env.RUNNEL_LOG_LEVEL,
    secretKey: env.RUNNEL_SECRET_KEY,
    allowPrivateHosts: env.RUNNEL_ALLOW_PRIVATE_HOSTS,
    // As in curl, the names in lower case come first.
    proxy: {
      https: environment.https_proxy?.trim() || env.HTTPS_PROXY,
      http: environment.http_proxy?.trim() || env.HTTP_PROXY,
      except: (environment.no_proxy?.trim() || env.NO_PROXY)?.split(/[\s,]+/).filter(Boolean) ?? [],
    },
    maxRunners: env.RUNNEL_MAX_RUNNERS,
    containers: {
      atOnce: env.RUNNEL_MAX_CONTAINERS,
      diskBytes: env.RUNNEL_CONTAINER_DISK_MB * MEGABYTE,
      processes: env.RUNNEL_CONTAINER_PROCESSES,
      idleMs: env.RUNNEL_CONTAINER_IDLE_HOURS * 3_600_000,
      storeBytes: env.RUNNEL_CONTAINER_STORE_MB * MEGABYTE,
      python: env.RUNNEL_CONTAINER_PYTHON,
      /** Reads the variables that set up npm, pip and certificates. */
      variable: (name: string) => environment[name]?.trim() || undefined,
    },
    maxActiveRuns: env.RUNNEL_MAX_ACTIVE_RUNS,
    maxQueuedRuns: env.RUNNEL_MAX_QUEUED_RUNS,
    inFlightBytes: env.RUNNEL_MAX_IN_FLIGHT_MB * MEGABYTE,
    fileBytes: env.RUNNEL_MAX_FILE_MB * MEGABYTE,
    formFilesBytes: env.RUNNEL_FORM_FILES_MB * MEGABYTE,
    formPostsAMinute: env.RUNNEL_FORM_POSTS_A_MINUTE,
    retentionDays: env.RUNNEL_RETENTION_DAYS,
    shutdownMs: env.RUNNEL_SHUTDOWN_SECONDS * 1000,
    limits: {
      requestBytes: env.RUNNEL_MAX_REQUEST_MB,
      responseBytes: env.RUNNEL_MAX_RESPONSE_MB,
      outputBytes: env.RUNNEL_MAX_OUTPUT_MB,
      codeBytes: env.RUNNEL_MAX_CODE_MB,
      jsonDepth: env.RUNNEL_MAX_JSON_DEPTH,
      jsonValues: env.RUNNEL_MAX_JSON_VALUES,
      steps: env.RUNNEL_MAX_STEPS,
      loopItems: env.RUNNEL_MAX_LOOP_ITEMS,
    },
    /** The only variables that a script may be shown. */
    publicEnv: new Map(Object.entries(environment).filter(([name]) => name.startsWith("AUTOMATE_PUBLIC_"))),
  };
}

export type Settings = ReturnType<typeof readSettings>;

/** What no log or message may show. A very short value would hide ordinary words, and is no secret anyway. */
export function secretsOf({ adminToken, secretKey, metricsToken, databaseUrl = "" }: Settings): string[] {
  const password = /^\w+:\/\/[^:/]*:(.+)@/.exec(databaseUrl)?.[1] ?? "";
  return [adminToken, secretKey, metricsToken, databaseUrl, password, unescape(password)].flatMap((secret = "") =>
    secret.length >= 8 ? secret : [],
  );
}

import type { z } from "zod";
import type { Bridge, Caller } from "@/lib/actions/call";
import type { Action, Payload } from "@/lib/actions/define-action";
import type { Target } from "@/lib/actions/targets";
import type { Host, SavedScript } from "@/lib/host";
import type { RunInfo, StepPlace } from "@/lib/flow/run-info";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Repeat } from "@/lib/flow/readings";
import type { StepRecord, StepRecords } from "@/lib/flow/record";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { ScriptResult } from "@/lib/script/job";
import type { Language } from "@/lib/script/job";

/** A fault in a step's settings. */
export interface ConfigProblem {
  code: string;
  message: string;
  /** The config field at fault. */
  field?: string;
  /** `fatal` refuses a run of the step, `error` blocks Publish, and `warning` blocks nothing. */
  severity: "fatal" | "error" | "warning";
}

/** Code in one of a step's settings. Only a sandbox may parse it. */
export interface Snippet {
  field: string;
  /** Which part of the field it is, where that holds several. */
  part?: string;
  language: Language | "jsonata";
  code: string;
  /** It is one JavaScript expression. */
  isExpression?: boolean;
  /** Follows the fault in its message. */
  advice?: string;
  /** It may import more than the built-in libraries. */
  hasPackages?: boolean;
}

/** The parts of its record that a step fills in as it goes. They are kept when it fails. */
export type StepReport = Pick<
  StepRecord,
  "logs" | "warnings" | "stats" | "limits" | "lists" | "calls" | "childRunId" | "readings" | "expressions"
>;

export interface PassStart {
  index: number;
  item: Json;
  lastOutput: Json;
  state: JsonObject;
  /** The last two come from the previous pass, so the record must keep them. */
  carried?: boolean;
  /** As soon as it only waits, it is suspended, whatever else of the run is going on. */
  givesWay?: boolean;
  /** Of the lists in `state` that the loop's own record keeps. */
  lengths?: Record<string, number>;
}

/** What a step of many parts has finished, kept from one of its tries to the next. */
export interface Headway {
  readonly kept: Json | undefined;
  /** Says that another part is done. The step's retries then count anew. */
  keep(done: Json): void;
}

export interface StepContext<Config> {
  config: Config;
  step: Step;
  place: StepPlace;
  scope: Scope;
  flow: Flow;
  info: RunInfo;
  stepTimeoutMs?: number;
  host: Host;
  signal: AbortSignal;
  report: StepReport;
  headway: Headway;
  /** The step's one way out. Where the input holds secrets, `input` has their names and `withSecrets` their values. */
  call<Input, Answer extends Payload>(
    action: Action<Input, Answer>,
    input: NoInfer<Input>,
    withSecrets?: NoInfer<Input>,
  ): Promise<Answer>;
  /** Gives a script its way out, for as long as it runs, and the times and random values that it is to read again. */
  withBridge(
    grant: Pick<Caller, "reach" | "script">,
    run: (bridge: Bridge, repeat?: Repeat) => Promise<ScriptResult>,
  ): Promise<ScriptResult>;
  /** Judges something after pass `index`. A run that starts again gets the same verdict, whatever the clock then says. */
  decide<Verdict extends Json>(index: number, judge: () => Promise<Verdict>): Promise<Verdict>;
  /** Runs the step's body once, and adds the pass to its record. Throws if the pass fails, and `Suspended` if it waits. */
  runBody(start: PassStart, signal: AbortSignal): Promise<{ output: Json; wrote: JsonObject; records: StepRecords }>;
  /** Waits, counting from when this try first asked. A long wait throws `Suspended`, which the step must let through. */
  pause(delayMs: number): Promise<void>;
}

export interface StepOutcome {
  output: Json;
  /** `out` unless given. */
  port?: string;
  /** What the step writes to `state`. */
  wrote?: JsonObject;
  /** What it then adds to lists there. */
  appended?: JsonObject;
}

/** What a step's reach depends on, beside its own settings. */
export interface Surroundings {
  /** The flow's variables. */
  vars: JsonObject;
  /** The project's saved scripts, where they are known. */
  scripts?: readonly (SavedScript & { id: string })[];
}

/** In the palette's order. */
export const STEP_GROUPS = ["Start", "Data", "Logic", "Connect", "Wait"] as const;

export interface StepDefinition<Config = unknown> {
  kind: string;
  label: string;
  description: string;
  icon: {
    shape: [tag: string, attributes: Record<string, string | number | undefined>][];
    tone: "neutral" | "accent" | "info" | "success" | "warning";
  };
  /** The palette's heading over it. */
  group: (typeof STEP_GROUPS)[number];
  /** Everyday words by which the palette finds it, such as "delay" or "email". */
  keywords?: string[];
  /** Gives the config's type, defaults, validation and form. Fields are described with `field`. */
  config: z.ZodType<Config>;
  /** What the editor gives a new step, where that is better than a default which saved flows rely on. */
  initial?(flow: Flow): JsonObject;
  /** All that the step may touch. The Publish review lists it, and a call for anything else is refused. */
  reach(config: Config, project: Surroundings): Target[];
  /** From the top down, and `["out"]` unless given. Every step but the trigger also has the error port. */
  ports?(config: Config): string[];
  /** One line for the canvas. `flowName` is that of its `flowId`, once known. */
  summary(config: Config, flowName?: string): string;
  /** Faults that the schema lets through, so that a half-written step can still be saved. */
  check?(config: Config, flow: Flow): ConfigProblem[];
  /** The code that must parse, apart from that in fields whose control names a language. */
  snippets?(config: Config): Snippet[];
  /** Says which size limit the config is past, if any. Such a flow is not even saved. */
  oversized?(config: Config, limits: SizeLimits): string | undefined;
  /** Its templates may name `secrets`. */
  readsSecrets?: boolean;
  /** It touches nothing outside and always gives the same result, so a run need not wait for it to be recorded. */
  isPure?: boolean;
  /** Why the step may suspend its run, if it may. Completes "This step …". */
  suspends?(config: Config): string | undefined;
  /** A run that cannot be suspended can sit its wait out. */
  onlyWaitsForTime?: boolean;
  /** `$links` has an address that answers it. */
  hasLink?: boolean;
  /** The port for an output that stands in for the step's own. The last one unless given. */
  failurePort?: string;
  /** What happens on failure when the step does not say. `stop` unless given. */
  defaultAction?(config: Config): "stop" | "continue";
  /** The state keys that the step writes. */
  writes?(config: Config): string[];
  /** For a step with a body: whether the state that a pass writes outlasts it. */
  carriesState?(config: Config): boolean;
  /** Why it would do something else in a sub-flow, to follow its key in a sentence. */
  tiedToFlow?: string;
  /** It makes calls although it `sends` nothing, so the preview needs its recording. */
  asksServer?: boolean;
  /** Its output is always its `last_output`. */
  passesOn?: boolean;
  /**
   * What the step hands to the world, with secrets by name, rebuilt from what it saw. A replay compares this where the
   * recording has no calls of the step: an answer to the caller, a container's work, or a call too large to record.
   */
  sends?(config: Config, scope: Scope, limits: SizeLimits): JsonObject | undefined;
  /** An output that it could give by its first port. The editor completes from it, and offers to pin it. */
  sampleOutput?(config: Config, scope: Scope): Json | undefined;
  /** For a step with a body: how pass `index` would start, to test a step of the body alone. */
  samplePass?(config: Config, scope: Scope, index: number): PassStart;
  run(context: StepContext<Config>): StepOutcome | Promise<StepOutcome>;
}

/** Keeps the kind's name, schema and ports in its type, from which the flow builder's methods are made. */
export const defineStep = <Kind extends string, Schema extends z.ZodType, Port extends string = "out">(
  definition: { kind: Kind; config: Schema; ports?(config: z.output<Schema>): Port[] } & Omit<
    StepDefinition<z.output<Schema>>,
    "kind" | "config" | "ports"
  >,
) => definition;

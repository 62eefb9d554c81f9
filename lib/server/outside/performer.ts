import pLimit from "p-limit";
import type { Caller } from "@/lib/actions/call";
import type { Action, Payload } from "@/lib/actions/define-action";
import type { Json, JsonObject } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { RunResult } from "@/lib/flow/record";
import type { Waiter } from "@/lib/flow/waiting";
import type { HttpRequest, HttpResponse } from "@/lib/host";
import type { Memory, Offer as ToolOffer } from "@/lib/steps/agent/actions";
import type { Answered, Question } from "@/lib/steps/answer";
import type { Called, FlowCall } from "@/lib/steps/flow/call";
import type { Decide } from "../db/flow-values";
import type { Receipt } from "../db/receipts";
import type { Offer, Taken } from "../db/seen-items";
import type { OpenCollection, Witness } from "../project/collections/records";
import type { ConnectionApi } from "../project/resources/connection-api";
import type { Egress } from "./egress";
import type { Files } from "@/lib/host/files";
import type { ProjectServers } from "./servers";
import type { Transfer } from "./egress/transfer";

/** A flow's store, as one run sees it. */
export interface Values {
  get(key: string): Promise<Json>;
  change(key: string, decide: Decide, receiptFor?: (answer: Json) => Receipt | undefined): Promise<Json>;
  /** Resolves when the run's changes are on disk. */
  flush(): Promise<void>;
}

/** n8n's static data, as one run sees it. `by` is the calling step's place in the journal. */
export interface StaticData {
  get(key: string, by?: string): Promise<JsonObject>;
  change(key: string, from: JsonObject, to: JsonObject, by?: string): Promise<void>;
}

export type NamedNote = [name: string, value: Json];

/** The step's part of the journal, for a call on Runnel's own database. */
export interface CallNotes {
  /** Tells this call from the step's others. */
  name(): string;
  /** What was noted under this name before the step started again. It is given once. */
  recall(name: string): Json | undefined;
  /** Has `others` journalled with the call's answer. Gives the rows of them all, to commit with the change. */
  receipt(answer: Json, others: NamedNote[]): Receipt | undefined;
}

/** Both reject when the step is stopped or suspended. */
export interface Waiting {
  answer(waiter: Waiter, forMs: number, question?: Question): Promise<Answered>;
  callFlow(waiter: Waiter, call: FlowCall): Promise<Called>;
}

/** An event stream comes as `lines`, and its `body` is empty. */
export type StreamedResponse = HttpResponse & { lines?: ReadableStream<string> };

/** What one run may use of the server and of its project. What comes back through it has its secrets masked. */
export interface World {
  egress: Egress;
  /** Their bytes are not masked. */
  files: Files;
  /** Only a run that can be suspended has it. */
  waiting?: Waiting;
  /** A request that may carry credentials. Resolves for any status. */
  http(request: HttpRequest & Transfer, signal: AbortSignal): Promise<HttpResponse>;
  /** As `http`, for a POST through a connection whose answer may be an event stream. */
  stream(request: HttpRequest, signal: AbortSignal): Promise<StreamedResponse>;
  /** The project's databases and mail servers. */
  servers(): Pick<ProjectServers, "sql" | "send">;
  /** The operations of a connection. */
  api(connection: string): Promise<ConnectionApi>;
  openCollection(name: string, witness?: Witness): Promise<OpenCollection>;
  values(): Values;
  staticData(): StaticData;
  takeItems(offer: Offer): Promise<Taken>;
  /** Throws on arguments that are not among the tool's parameters, unless the caller has checked them. */
  runTool(
    name: string,
    input: Json,
    call: Pick<Performance, "signal" | "key"> & { isChecked?: boolean },
  ): Promise<RunResult>;
  describeTool(name: string): Promise<Omit<ToolOffer, "tool">>;
  /** The history that the step with this key keeps under this value. */
  session(
    key: string,
    value: string,
  ): { read(): Promise<Memory[]>; add(callKey: string, memory: Memory): Promise<void> };
  countTokens(used: { model: string; inputTokens: number; outputTokens: number }): void;
  /** Where someone watches this step's reply being written, gives the function that takes it, each time from its start. */
  showReply?(key: string): ((text: string) => void) | undefined;
}

export interface Performance {
  world: World;
  caller: Caller;
  signal: AbortSignal;
  /** An idempotency key: the same whenever this call is made again, and different for any other call. */
  key(): string;
  notes: CallNotes;
}

export interface Performer {
  action: Action;
  perform(input: never, performance: Performance): Promise<Payload> | Payload;
}

/** `perform` gets only valid input that its caller was granted. */
export const performer = <Input, Answer extends Payload>(
  action: Action<Input, Answer>,
  perform: (input: Input, performance: Performance) => Promise<NoInfer<Answer>> | NoInfer<Answer>,
): Performer => ({ action, perform });

/** Gives each caller a line of its own, in which calls past `count` wait their turn. */
export const atOnce = (count: number) => cached((_caller: Caller) => pLimit(count));

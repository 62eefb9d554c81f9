import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";

/** The message says what is wrong with the document. */
export class DocumentError extends Error {}

/** References let a small document describe a great deal, so the limit is on what is read. GitHub's takes a third. */
const MAX_READ_BYTES = 24 * MEGABYTE;
const BYTES_A_MEMBER = 32;
const MAX_HOPS = 20;

function pathOf(reference: string): string[] | undefined {
  if (!reference.startsWith("#/")) return undefined;
  try {
    const keys = decodeURIComponent(reference).split("/").slice(1);
    return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  } catch {
    return undefined;
  }
}

/** A document that may hold anything anywhere. What is not of the expected type reads as absent. */
export class Source {
  readonly unfollowed = new Set<string>();
  private readonly targets = new Map<string, Json | undefined>();
  private bytes = 0;

  constructor(readonly root: JsonObject) {}

  private spend(bytes: number): void {
    if ((this.bytes += bytes) <= MAX_READ_BYTES) return;
    throw new DocumentError(
      `Its operations come to more than ${formatBytes(MAX_READ_BYTES)}. Leave out the paths that you do not need.`,
    );
  }

  list(value: Json | undefined): readonly Json[] {
    if (!Array.isArray(value)) return [];
    this.spend(value.length * BYTES_A_MEMBER);
    return value;
  }

  entries(value: Json | undefined): [string, Json][] {
    if (!isJsonObject(value)) return [];
    const keys = Object.keys(value);
    this.spend(keys.reduce((sum, key) => sum + key.length + BYTES_A_MEMBER, 0));
    return keys.map((key) => [key, value[key] as Json]);
  }

  /** Whole, as a name must be. */
  name(value: Json | undefined): string | undefined {
    if (typeof value !== "string" && typeof value !== "number") return undefined;
    this.spend(String(value).length);
    return String(value);
  }

  /** The first paragraph, on one line. */
  words(value: Json | undefined, length = 300): string | undefined {
    if (typeof value !== "string") return undefined;
    const [first = ""] = value
      .slice(0, 3 * length)
      .trim()
      .split(/\n\s*\n/);
    const line = first.replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1").replace(/\s+/g, " ");
    return this.name(line.length > length ? `${line.slice(0, length - 1)}…` : line || undefined);
  }

  /** Only within the document. */
  target(reference: string): Json | undefined {
    if (!this.targets.has(reference)) {
      const path = pathOf(reference);
      this.targets.set(reference, path && valueAt(this.root, path));
    }
    const found = this.targets.get(reference);
    if (found === undefined) this.unfollowed.add(reference);
    return found;
  }

  /** The object, or the one that it refers to. */
  object(value: Json | undefined): JsonObject {
    let found = value;
    for (let hop = 0; isJsonObject(found) && hop < MAX_HOPS; hop++) {
      if (typeof found.$ref !== "string") return found;
      found = this.target(found.$ref);
    }
    return {};
  }
}

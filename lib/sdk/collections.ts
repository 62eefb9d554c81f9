import { z } from "zod";
import { MAX_UPSERTED_RECORDS } from "@/lib/actions/collections";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { pageQuerySchema } from "./common";
import { resourceNameSchema, storedSchema } from "./resources";

/** Every record has these, and Runnel sets them. */
export const SYSTEM_FIELDS = ["id", "createdAt", "updatedAt", "createdBy"] as const;
export const FIELD_TYPES = ["string", "number", "boolean", "json"] as const;
export const RULE_ROLES = ["editor", "viewer", "public"] as const;
export const RULE_ACTIONS = ["read", "create", "update", "delete"] as const;
export const RULE_SCOPES = ["all", "own", "none"] as const;
export type RuleRole = (typeof RULE_ROLES)[number];
export type RuleAction = (typeof RULE_ACTIONS)[number];
export type RuleScope = (typeof RULE_SCOPES)[number];

/** What `rules` leaves out. Owners always may. */
export const DEFAULT_RULES: Record<RuleRole, Record<RuleAction, RuleScope>> = {
  editor: { read: "all", create: "all", update: "all", delete: "all" },
  viewer: { read: "all", create: "none", update: "none", delete: "none" },
  public: { read: "none", create: "none", update: "none", delete: "none" },
};

export const MAX_LISTED_RECORDS = 10_000;

const fieldNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .refine((name) => !SYSTEM_FIELDS.some((own) => own === name), {
    error: ({ input }) => `Runnel sets "${String(input)}" on every record. Choose another name, such as externalId`,
  });

const differ = (names: string[]) => new Set(names).size === names.length;

const fieldSchema = z.strictObject({
  name: fieldNameSchema,
  type: z.enum(FIELD_TYPES),
  required: z.boolean().optional(),
});
export type CollectionField = z.infer<typeof fieldSchema>;

const definitionSchema = z.strictObject({
  /** A record may have other fields too. */
  fields: z
    .array(fieldSchema)
    .max(500)
    .refine((fields) => differ(fields.map(({ name }) => name)), "Two fields have the same name"),
  /** These fields together identify a record. */
  unique: z.array(fieldNameSchema).max(4).refine(differ, "A field is listed twice"),
  /** Only an owner may set them. */
  rules: z.partialRecord(z.enum(RULE_ROLES), z.partialRecord(z.enum(RULE_ACTIONS), z.enum(RULE_SCOPES))),
});
export type CollectionRules = z.infer<typeof definitionSchema>["rules"];

/** With a `revision`, the request is refused if the collection has been changed since. */
export const collectionChangesSchema = definitionSchema.extend({ revision: z.int() }).partial();
export type CollectionChanges = z.input<typeof collectionChangesSchema>;

export const newCollectionSchema = definitionSchema.partial().extend({ name: resourceNameSchema });
export type NewCollection = z.input<typeof newCollectionSchema>;

export const collectionSchema = storedSchema.extend({ name: z.string(), ...definitionSchema.shape });
export type Collection = z.infer<typeof collectionSchema>;

export type CollectionRecord = JsonObject & {
  id: string;
  createdAt: string;
  updatedAt: string;
  /** A person's id, or `null` when no person made it. */
  createdBy: string | null;
};
export const recordSchema = z.custom<CollectionRecord>(isJsonObject);

/** Each field must equal its value, or meet all of `$gt`, `$gte`, `$lt`, `$lte`, `$ne`, `$in` and `$nin` that are given. */
export type RecordFilter = Record<string, Json>;

/** In a query string, `filter` is JSON text. */
export const countQuerySchema = z.strictObject({ filter: z.string().optional() });

export const recordQuerySchema = pageQuerySchema.extend({
  ...countQuerySchema.shape,
  limit: z.coerce.number<number>().int().min(1).max(MAX_LISTED_RECORDS).default(100),
  offset: z.coerce.number<number>().int().min(0).default(0),
  /** A field's name, with `-` before it for descending order. By default the oldest record comes first. */
  sort: z.string().optional(),
});
export type RecordQuery = Omit<z.input<typeof recordQuerySchema>, "filter"> & { filter?: RecordFilter };

export const recordCountSchema = z.object({ count: z.int() });

export const upsertSchema = z.array(jsonObjectSchema).max(MAX_UPSERTED_RECORDS);
export const upsertResultSchema = z.object({ created: z.int(), updated: z.int() });
export type UpsertResult = z.infer<typeof upsertResultSchema>;

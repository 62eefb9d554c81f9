import { jsonEqual } from "@/lib/flow/json";
import { ApiError, type CollectionField } from "@/lib/sdk";
import type { Driver, Writer } from "./connect";
import { Prisma } from "./generated/client";
import { TYPE_LETTERS } from "./record-facts";
import { factColumn } from "./record-query";
import { rekeyRecords } from "./record-writer";
import type { SettingsByKind } from "./resource";

type Settings = SettingsByKind["collection"];

/** For each demand that the field did not make before: the records that fail it, and what to say of them. */
function newDemands(fact: Prisma.Sql, { name, type, required }: CollectionField, old?: CollectionField) {
  const demands: { fails: Prisma.Sql; refusal: string }[] = [];
  if (type !== "json" && type !== old?.type)
    demands.push({
      fails: Prisma.sql`substr(${fact}, 1, 1) NOT IN ('', ${TYPE_LETTERS[type]})`,
      refusal: `"${name}" cannot have the type ${type}: it holds another type`,
    });
  if (required && !old?.required)
    demands.push({ fails: Prisma.sql`${fact} = ''`, refusal: `"${name}" cannot be required: it is missing` });
  return demands;
}

/** Holds a collection's records to its new settings. Throws a 409 when they do not fit. */
export async function refitRecords(db: Writer, dialect: Driver["dialect"], id: string, old: Settings, next: Settings) {
  for (const field of next.fields) {
    const before = old.fields.find(({ name }) => name === field.name);
    for (const { fails, refusal } of newDemands(factColumn(dialect, field.name), field, before)) {
      const [found] = await db.$queryRaw<{ count: bigint; first: string | null }[]>`
        SELECT COUNT(*) AS "count", MIN("id") AS "first" FROM "StoredRecord" WHERE "collectionId" = ${id} AND ${fails}`;
      if (!found?.first) continue;
      const which =
        Number(found.count) === 1
          ? `the record ${found.first}. Change that record first`
          : `${found.count} records, such as ${found.first}. Change those records first`;
      throw new ApiError(409, "CONFLICT", `${refusal} in ${which}.`);
    }
  }
  if (!jsonEqual(old.unique, next.unique)) await rekeyRecords(db, id, next.unique);
}

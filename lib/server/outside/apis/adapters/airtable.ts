import { setTimeout as sleep } from "node:timers/promises";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { StepError, stepError, toFailure } from "@/lib/flow/step-error";
import { collect, objectsIn, type Call, type Limited } from "./adapter";

/** Airtable takes ten records in a request, and five requests in a second. */
const BATCH = 10;
const PAUSE_MS = 210;

type Writing = { records: Json; match?: Json; typecast?: boolean };
type Page = { records?: Json[]; offset?: string };

/** A record as Airtable gave it may be written back as it is. */
const isWrapped = ({ id, createdTime, fields, ...others }: JsonObject) =>
  isJsonObject(fields) && Object.keys(others).length === 0;

async function write(
  { send, signal, method, path, body: { match, typecast } }: Call<unknown, Writing>,
  records: JsonObject[],
) {
  const performUpsert = match === undefined ? undefined : { fieldsToMergeOn: [match].flat() };
  const written: Json[] = [];
  for (let at = 0; at < records.length; at += BATCH) {
    if (at > 0) await sleep(PAUSE_MS, undefined, { signal });
    const json = { records: records.slice(at, at + BATCH), typecast, performUpsert };
    const page = await send<Page>(method, path, { json }).catch((error: unknown) => {
      if (at === 0 || signal.aborted) throw error;
      const failure = toFailure(error);
      throw new StepError({ ...failure, message: `The first ${at} records were written. ${failure.message}` });
    });
    written.push(...(page.records ?? []));
  }
  return written;
}

export const airtableAdapters = {
  "airtable.write": (call: Call<unknown, Writing>) =>
    write(
      call,
      objectsIn("records", call.body.records).map((one) => ({ fields: isWrapped(one) ? (one.fields as Json) : one })),
    ),

  "airtable.update"(call: Call<unknown, Writing>) {
    const records = objectsIn("records", call.body.records).map((one, at) => {
      const { id, ...fields } = one;
      if (typeof id !== "string") throw stepError("config", `Item ${at + 1} of "records" has no id.`);
      return { id, fields: isWrapped(one) ? (one.fields as Json) : fields };
    });
    return write(call, records);
  },

  "airtable.list": ({ send, signal, path, params, body }: Call<Limited>) =>
    collect(params.limit, async (offset) => {
      if (offset) await sleep(PAUSE_MS, undefined, { signal });
      const page = await send<Page>("POST", path, { json: { ...body, maxRecords: params.limit, offset } });
      return [page.records, page.offset];
    }),
};

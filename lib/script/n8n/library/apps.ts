// Between what n8n's app nodes take and give, and what Runnel's apps do.
import { readDate } from "./fields";
import { binaryOf } from "./files";
import { dates, fail, isBlank, isDateTime, namesIn, type Item } from "./values";

/** With an offset. Text that has none is in the workflow's zone. */
export function isoTime(given: unknown): string {
  const time = isDateTime(given)
    ? given
    : given instanceof Date
      ? dates().fromJSDate(given)
      : dates().fromISO(
          String(given)
            .trim()
            .replace(/^([\d-]{10}) /, "$1T"),
          { setZone: true },
        );
  return time.toISO() ?? fail(`"${String(given)}" is not a date.`);
}

/** As the Date & Time node reads it. A number of fewer than twelve digits is in seconds, and text with no offset in UTC. */
export function readTime(given: unknown) {
  if (isDateTime(given)) return given;
  const number = isBlank(given) ? NaN : Number(given);
  return Number.isNaN(number)
    ? (readDate(String(given), "utc") ?? fail(`"${String(given)}" is not a date.`))
    : dates().fromMillis(String(Math.trunc(number)).length < 12 ? number * 1000 : number);
}

export const addresses = (given: unknown): string[] => [given].flat().flatMap(namesIn);

/** More than a list may have, so one that is too long fails and is not cut. */
const ALL = 1_000_000_000;

type Person = { name: string; address: string };
interface Message {
  id: string;
  threadId: string;
  labelIds: string[];
  from: Person | null;
  to: Person[];
  cc: Person[];
  subject: string;
  date: string | null;
  text: string | null;
  html: string | null;
  attachments: Parameters<typeof binaryOf>[0][];
}
type Label = { id: string; name: string };
type App = { call<Reply>(operation: string, input?: { params: object }): Promise<Reply> };
type Wanted = Partial<Record<"id" | "q" | "sender" | "readStatus", string>> &
  Partial<Record<"labelIds" | "receivedAfter" | "receivedBefore" | "withoutDrafts", unknown>> & { limit?: number };

const lineOf = (people: Person[]) =>
  people.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(", ");
const peopleOf = (value: Person[]) => (value.length > 0 ? { value, text: lineOf(value) } : undefined);
const seconds = (given: unknown) => Math.floor(Date.parse(isoTime(given)) / 1000);

function queryOf(wanted: Wanted, labelOf: (id: string) => Label): string {
  const { q, sender, labelIds, readStatus, receivedAfter, receivedBefore, withoutDrafts } = wanted;
  const terms = [
    q && `(${q})`,
    sender && `from:${sender}`,
    ...namesIn(labelIds).map((id) => `label:"${labelOf(id).name}"`),
    readStatus !== "both" && `is:${readStatus}`,
    receivedAfter && `after:${seconds(receivedAfter)}`,
    receivedBefore && `before:${seconds(receivedBefore)}`,
    withoutDrafts && "-in:drafts",
  ];
  return terms.filter(Boolean).join(" ");
}

/** `files` starts the names of the attachments, where they are wanted. */
export async function gmailItems(
  app: App,
  wanted: Wanted,
  { simple, files }: { simple: boolean; files?: string },
): Promise<Item[]> {
  const { labels = [] } = simple || wanted.labelIds ? await app.call<{ labels?: Label[] }>("listLabels") : {};
  const labelOf = (id: string) => ({ id, name: labels.find((label) => label.id === id)?.name ?? id });
  const { id, limit = ALL } = wanted;
  const messages =
    id === undefined
      ? await app.call<Message[]>("searchMessages", {
          params: { q: queryOf(wanted, labelOf), limit, withAttachments: files !== undefined },
        })
      : [await app.call<Message>("getMessage", { params: { id } })];
  return messages.map(({ attachments, from, to, cc, ...message }) => {
    const senders = from ? [from] : [];
    const { id, threadId, labelIds, subject, date, text } = message;
    if (simple) {
      const about = {
        internalDate: date && String(Date.parse(date)),
        snippet: text?.replace(/\s+/g, " ").trim().slice(0, 200),
      };
      return {
        json: {
          id,
          threadId,
          ...about,
          labels: labelIds.map(labelOf),
          From: lineOf(senders),
          To: lineOf(to),
          Subject: subject,
        },
      };
    }
    const json = { ...message, from: peopleOf(senders), to: peopleOf(to), cc: peopleOf(cc) };
    if (files === undefined || attachments.length === 0) return { json };
    return { json, binary: Object.fromEntries(attachments.map((file, at) => [`${files}${at}`, binaryOf(file)])) };
  });
}

import { cached } from "@/lib/flow/lazy";
import { readDocument } from "@/lib/openapi/read-document";
import { airtable } from "./airtable";
import type { App } from "./app";
import { discord } from "./discord";
import { github } from "./github";
import { gmail } from "./gmail";
import { googleCalendar } from "./google-calendar";
import { googleDrive } from "./google-drive";
import { googleSheets } from "./google-sheets";
import { notion } from "./notion";
import { outlook } from "./outlook";
import { slack } from "./slack";
import { stripe } from "./stripe";
import { telegram } from "./telegram";

export type { App };

/** In the palette's order. */
export const APPS: readonly App[] = [
  ...[slack, googleSheets, gmail, googleDrive, googleCalendar, telegram],
  ...[discord, notion, airtable, github, stripe, outlook],
];

export const findApp = (id: string | null | undefined): App | undefined => APPS.find((app) => app.id === id);

export const apiOfApp = cached((app: App) => readDocument(app.document, { isApp: true }));

/** Each with its name as a step, such as "Slack: send a message". */
export const operationsOf = cached((app: App) =>
  Object.values(app.document.paths)
    .flatMap((item) => Object.values(item))
    .map(({ operationId, summary }) => ({
      id: String(operationId),
      label: `${app.name}: ${String(summary).replace(/^./, (first) => first.toLowerCase())}`,
    })),
);

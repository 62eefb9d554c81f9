import type { Converter } from "../converter";
import { agent, chain, informationExtractor, summarization } from "./agent";
import { chatTrigger } from "./chat";
import { sentimentAnalysis, textClassifier } from "./classifiers";
import { firstOpenAi, openAi } from "./open-ai";
import { convertToFile, extractFromFile } from "./files";
import { airtable } from "./airtable";
import { discord } from "./discord";
import { github } from "./github";
import { gmail, gmailTrigger } from "./gmail";
import { googleCalendar } from "./google-calendar";
import { outlook } from "./outlook";
import { googleDrive, googleDriveTrigger } from "./google-drive";
import { googleSheets, googleSheetsTrigger } from "./google-sheets";
import { html, markdown } from "./markup";
import { sendEmail } from "./send-email";
import { slack } from "./slack";
import { mySql, postgres } from "./sql";
import { telegram, telegramTrigger } from "./telegram";
import { aiTransform, codeNode, functionNode } from "./code";
import { executeWorkflow, loopOverItems, noOp, stopAndError, wait } from "./control";
import { httpRequest } from "./http-request";
import { filter, ifNode } from "./if";
import { LIST_NODES } from "./lists";
import { merge } from "./merge";
import { respondToWebhook } from "./respond";
import { cron, scheduleTrigger } from "./schedule";
import { renameKeys, set } from "./set";
import { switchNode } from "./switch";
import { airtableTrigger, githubTrigger, googleCalendarTrigger, outlookTrigger, slackTrigger } from "./app-triggers";
import { rssRead, rssTrigger, xml } from "./feeds";
import { googleDocs } from "./google-docs";
import { notion, notionTrigger } from "./notion";
import { facebookGraph, gemini, graphql, perplexity, twilio, whatsApp } from "./services";
import { stripe, stripeTrigger } from "./stripe";
import { dataTable, supabase } from "./tables";
import { cryptoNode, dateTime } from "./utilities";
import { errorTrigger, executeWorkflowTrigger, formTrigger, manualTrigger, webhook } from "./triggers";

/** In the manual's order. */
export const CONVERTERS: Converter[] = [
  ...[manualTrigger, webhook, scheduleTrigger, cron, formTrigger, chatTrigger, executeWorkflowTrigger, errorTrigger],
  ...[codeNode, functionNode, aiTransform, set, renameKeys, ifNode, filter, switchNode, merge, ...LIST_NODES],
  ...[loopOverItems, noOp, stopAndError, wait, executeWorkflow, respondToWebhook, httpRequest],
  ...[postgres, mySql, sendEmail, extractFromFile, convertToFile, html, markdown, xml],
  ...[dateTime, cryptoNode, dataTable, graphql, rssRead, rssTrigger],
  ...[slack, slackTrigger, telegram, telegramTrigger, gmail, gmailTrigger, googleSheets, googleSheetsTrigger],
  ...[googleDrive, googleDriveTrigger, googleDocs, googleCalendar, googleCalendarTrigger],
  ...[airtable, airtableTrigger, notion, notionTrigger, stripe, stripeTrigger, discord, github, githubTrigger],
  ...[outlook, outlookTrigger, supabase, twilio, whatsApp, facebookGraph, perplexity, gemini],
  ...[agent, chain, informationExtractor, summarization, textClassifier, sentimentAnalysis, openAi, firstOpenAi],
];

const BY_TYPE = new Map(CONVERTERS.flatMap((converter) => converter.types.map((type) => [type, converter])));

/** Without its package, if that is one of n8n's own. */
export const findConverter = (type: string): Converter | undefined =>
  BY_TYPE.get(/^n8n-nodes-base\.(\w+)$/.exec(type)?.[1] ?? /^@n8n\/n8n-nodes-(langchain\.\w+)$/.exec(type)?.[1] ?? "");

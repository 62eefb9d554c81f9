import { expect, test } from "vitest";
import { findChoices } from "./step-choices";

test.each([
  ["Slack: send a message", "slack.sendMessage"],
  ["slack", "slack.sendMessage"],
  ["post to slack", "slack.sendMessage"],
  ["add row to spreadsheet", "google-sheets.appendRows"],
  ["refund", "stripe.createRefund"],
  ["postgres", "sql"],
  ["database", "sql"],
  ["email", "email"],
  ["send an email", "email"],
  ["delay", "wait"],
  ["swagger", "api"],
  ["python", "code"],
  ["if", "condition"],
  ["for each", "loop"],
  ["cron", "trigger"],
])("%s finds %s first", (search, id) => expect(findChoices(search)[0]?.id).toBe(id));

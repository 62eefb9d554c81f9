import { expect, test } from "vitest";
import { CONNECTED_EXAMPLES, EXAMPLES, NETWORK_EXAMPLES, SUB_FLOWS, WAITING_EXAMPLES } from "@/examples";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { loadFlow } from "./load-flow";
import { flowRunner } from "./testing/run";
import { validateFlow } from "./validate";

const run = flowRunner();

const OUTPUTS = {
  "Order total": { customer: "Harbour Books", net: 268, gross: 329.64 },
  "Sales by region": [
    { region: "East", total: 45, median: 45 },
    { region: "North", total: 525, median: 120 },
    { region: "South", total: 280, median: 140 },
  ],
  "Check sign-ups": {
    accepted: ["desk@harbour.example"],
    rejected: [
      { email: "not an address", problems: ["email"] },
      { email: "team@mill.example", problems: ["seats"] },
    ],
  },
  "Order webhook": { problems: [], total: 268 },
  "Route a ticket": { ticket: "T-318", team: "Accounts", hours: 8 },
  "Clean a CSV": expect.objectContaining({
    filename: "clean.csv",
    base64: Buffer.from(
      "\uFEFFName,Email,Seats\r\nHarbour Books,desk@harbour.example,3\r\nOld Mill,team@mill.example,2\r\n",
    ).toString("base64"),
  }),
};

test.each([...EXAMPLES, ...NETWORK_EXAMPLES, ...WAITING_EXAMPLES, ...CONNECTED_EXAMPLES, ...Object.values(SUB_FLOWS)])(
  "$name has no problems",
  (file) => {
    expect(validateFlow(loadFlow(file))).toEqual({ errors: [], warnings: [] });
  },
);

test.each(EXAMPLES)("$name runs on its sample", async (file) => {
  const { output, error } = await run(file, { ctx: triggerConfigOf(loadFlow(file)).sample });
  expect({ output, error }).toEqual({ output: OUTPUTS[file.name], error: null });
});

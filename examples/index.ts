import approveRefund from "./approve-refund.json";
import checkSignUps from "./check-sign-ups.json";
import cleanCsv from "./clean-csv.json";
import nightlySync from "./nightly-sync.json";
import orderTotal from "./order-total.json";
import orderWebhook from "./order-webhook.json";
import routeTickets from "./route-tickets.json";
import salesByRegion from "./sales-by-region.json";
import stripeOrder from "./stripe-order.json";
import supportAgent from "./support-agent.json";
import syncAlert from "./sync-alert.json";
import watchApi from "./watch-api.json";
import workOutRefund from "./work-out-refund.json";

/** A flow file, as `loadFlow` and the API take it. */
export interface Example {
  name: string;
  description: string;
  steps: { kind: string }[];
}

/** These run as they are, with no network. */
export const EXAMPLES: Example[] = [orderTotal, salesByRegion, checkSignUps, orderWebhook, routeTickets, cleanCsv];

/** These call an API, whose address the person has to give first. */
export const NETWORK_EXAMPLES: Example[] = [nightlySync, syncAlert, watchApi];

/** These name connections and secrets, which the person has to add first. */
export const CONNECTED_EXAMPLES: Example[] = [supportAgent, stripeOrder];

/** These wait, and so need a server. */
export const WAITING_EXAMPLES: Example[] = [approveRefund];

/** The flows that examples call, by what stands for their ids there. */
export const SUB_FLOWS: Record<string, Example> = { "work-out-refund": workOutRefund };

const ORDER_NUMBER = { order: { type: "integer", description: "The order's number" } };

/** The tools that examples name. Each runs a saved script, on made-up data. */
export const TOOLS = [
  {
    name: "sample-find-order",
    description: "Gives an order's status and total",
    parameters: { type: "object", properties: ORDER_NUMBER, required: ["order"] },
    code: `const orders = {
  1042: { status: "shipped", carrier: "DHL", total: 42 },
  1043: { status: "delivered", total: 18.5 },
};
if (!orders[$data.order]) throw new Error("There is no such order.");
return orders[$data.order];
`,
  },
  {
    name: "sample-refund-order",
    description: "Refunds an order in full",
    parameters: {
      type: "object",
      properties: { ...ORDER_NUMBER, reason: { type: "string", description: "In the customer's words" } },
      required: ["order", "reason"],
    },
    code: "return { order: $data.order, refunded: true };\n",
  },
];

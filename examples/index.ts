import approveRefund from "./approve-refund.json";
import checkSignUps from "./check-sign-ups.json";
import cleanCsv from "./clean-csv.json";
import nightlySync from "./nightly-sync.json";
import orderTotal from "./order-total.json";
import orderWebhook from "./order-webhook.json";
import routeTickets from "./route-tickets.json";
import salesByRegion from "./sales-by-region.json";
import stripeOrder from "./stripe-order.json";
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
export const CONNECTED_EXAMPLES: Example[] = [stripeOrder];

/** These wait, and so need a server. */
export const WAITING_EXAMPLES: Example[] = [approveRefund];

/** The flows that examples call, by what stands for their ids there. */
export const SUB_FLOWS: Record<string, Example> = { "work-out-refund": workOutRefund };

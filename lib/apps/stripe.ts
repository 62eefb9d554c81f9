import { all, anyObject, describe, flag, integer, limit, list, object, oneOf, text, texts, type App } from "./app";

const form = { mediaType: "application/x-www-form-urlencoded", brackets: true };
const metadata = { metadata: anyObject("Your own names and values.") };
const base = { id: text(), created: integer(), livemode: flag(), metadata: anyObject() };
const person = { ...texts("email name phone description"), ...metadata };
const customer = object({ ...base, ...person, balance: integer() });
const customerId = text("The customer's id.", { example: "cus_…" });

export const stripe: App = {
  id: "stripe",
  name: "Stripe",
  keywords: ["payment", "billing", "charge"],
  baseUrl: "https://api.stripe.com/v1",
  auth: { type: "bearer" },
  key: {
    label: "Secret key",
    url: "https://dashboard.stripe.com/apikeys",
    steps: "Create a restricted key with the permissions that the flow needs. A sandbox's key moves no money.",
  },
  check: "customers?limit=1",
  document: describe({
    createCustomer: { route: "POST /customers", summary: "Create a customer", ...form, body: person, reply: customer },
    getCustomer: {
      route: "GET /customers/{id}",
      summary: "Read a customer",
      params: { "id!": customerId },
      reply: customer,
    },
    findCustomers: {
      route: "GET /customers",
      summary: "Find customers by their address",
      params: { "email!": text("Upper and lower case count."), ...limit() },
      reply: list(customer),
      adapter: "stripe.pages",
    },
    createCheckoutSession: {
      route: "POST /checkout/sessions",
      summary: "Create a checkout page",
      ...form,
      body: {
        "mode!": oneOf("", "payment", "subscription"),
        "line_items!": list(
          object({ price: text(), quantity: integer() }),
          'As in [{"price": "price_…", "quantity": 1}].',
        ),
        "success_url!": text("Where the customer goes after paying."),
        cancel_url: text("Where the customer goes back to."),
        customer: customerId,
        customer_email: text("For someone who is not a customer yet."),
        client_reference_id: text("Your own id for the order."),
        ...metadata,
      },
      reply: object({ ...base, ...texts("url status payment_status currency customer"), amount_total: integer() }),
    },
    getPayment: {
      route: "GET /payment_intents/{id}",
      summary: "Read a payment",
      params: { "id!": text("The payment intent's id.", { example: "pi_…" }) },
      reply: object({
        ...base,
        ...all(integer(), "amount amount_received"),
        ...texts("currency status customer description latest_charge receipt_email"),
      }),
    },
    createRefund: {
      route: "POST /refunds",
      summary: "Refund a payment",
      ...form,
      body: {
        "payment_intent!": text("The payment's id.", { example: "pi_…" }),
        amount: integer("In the currency's smallest unit. Without it, all."),
        reason: oneOf("", "duplicate", "fraudulent", "requested_by_customer"),
        ...metadata,
      },
      reply: object({ ...texts("id currency status payment_intent reason"), ...all(integer(), "amount created") }),
    },
    listInvoices: {
      route: "GET /invoices",
      summary: "List invoices",
      params: { customer: customerId, status: oneOf("", "draft", "open", "paid", "uncollectible", "void"), ...limit() },
      reply: list(
        object({
          ...base,
          ...texts("number status currency customer customer_email hosted_invoice_url invoice_pdf"),
          ...all(integer(), "total amount_due amount_paid due_date"),
        }),
      ),
      adapter: "stripe.pages",
    },
    listSubscriptions: {
      route: "GET /subscriptions",
      summary: "List subscriptions",
      params: {
        customer: customerId,
        status: oneOf(
          "All but the cancelled, unless given.",
          "active",
          "past_due",
          "trialing",
          "unpaid",
          "canceled",
          "all",
        ),
        ...limit(),
      },
      reply: list(
        object({
          ...base,
          ...texts("status customer currency latest_invoice"),
          ...all(integer(), "start_date trial_end cancel_at"),
          cancel_at_period_end: flag(),
        }),
      ),
      adapter: "stripe.pages",
    },
  }),
};

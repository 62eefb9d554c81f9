import { repliesOf } from "../replies";

export const replies = repliesOf([
  { method: "sql.query", args: { sql: "SELECT * FROM orders" }, result: [{ total: 5 }] },
  { method: "sql.query", args: { sql: "SELECT * FROM people" }, result: [{ email: "" }] },
  { method: "sql.query", args: { sql: "DELETE FROM carts" }, result: [] },
  ...Object.entries({
    "https://shop.example/orders": '{"rows":[{"id":1}]}',
    "https://shop.example/me": '{"name":"Ann"}',
  }).map(([url, text]) => ({ method: "http.request", args: { url }, result: { body: { text } } })),
]);

import { repliesOf } from "../replies";

export const replies = repliesOf(
  Object.entries({
    "https://shop.example/orders": '{"rows":[{"id":1}]}',
    "https://shop.example/me": '{"name":"Ann"}',
  }).map(([url, text]) => ({ method: "http.request", args: { url }, result: { body: { text } } })),
);

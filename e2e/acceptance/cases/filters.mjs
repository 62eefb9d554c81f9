// Filters on collections that are right, or refused.
import { stored } from "../exchanges.mjs";
import { equal } from "../kit.mjs";

export default () => [
  {
    name: "a day in a filter on createdAt means the whole day",
    async play({ data }) {
      await data("POST", "/collections", { name: "dated" });
      const day = (await data("POST", "/collections/dated/records", { n: 1 })).createdAt.slice(0, 10);
      const count = async (createdAt) =>
        (await data("GET", `/collections/dated/count?filter=${encodeURIComponent(JSON.stringify({ createdAt }))}`))
          .count;
      equal([await count(day), await count({ $lte: day }), await count({ $gt: day })], [1, 1, 0], "counts");
    },
  },
  // An hour ago, as a clock two hours ahead of UTC shows it.
  stored(
    "a time with an offset in a filter",
    { name: "arrivals" },
    [{ n: 1 }],
    "const since = new Date(Date.now() + 36e5).toISOString().replace('Z', '+02:00')\nreturn (await collections.list('arrivals', { createdAt: { $gte: since } })).length",
    1,
  ),
  stored(
    "text in a filter on a number field",
    { name: "tickets", fields: [{ name: "no", type: "number" }] },
    [{ no: 7 }],
    "return (await collections.list('tickets', { no: '7' })).length",
    1,
  ),
  stored(
    "undefined inside $in",
    { name: "members" },
    [{ email: "a@x.example" }, { name: "No address" }],
    "return (await collections.list('members', { email: { $in: ['b@x.example', undefined] } })).length",
    0,
  ),
  stored(
    "a dotted name in a filter",
    { name: "homes" },
    [{ at: { city: "Graz" } }, { at: { city: "Linz" } }],
    "return (await collections.list('homes', { 'at.city': { $ne: 'Graz' } })).length",
    1,
  ),
];

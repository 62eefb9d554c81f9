import { expect, test } from "vitest";
import { draftOfStep } from "./connection-draft";

test.each([
  [{ url: "https://api.shop.example/v1/{{input.id}}" }, { name: "shop", baseUrl: "https://api.shop.example" }],
  [{ headers: { "X-Api-Key": "k" } }, { baseUrl: "", type: "header", header: "X-Api-Key", credential: "k" }],
  [
    { headers: { authorization: `Basic ${btoa("a:b:c")}` } },
    { baseUrl: "", type: "basic", user: "a", credential: "b:c" },
  ],
  [{ url: "https://{{input.host}}/a", headers: { authorization: "Bearer {{input.token}}" } }, undefined],
])("%j", (config, draft) => expect(draftOfStep(config).draft).toEqual(draft));

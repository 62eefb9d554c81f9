import { expect, test } from "vitest";
import { argumentFields } from "./project-types";

test("a tool's argument has the fields that its templates or its script read", () => {
  const config = {
    url: "/users/{{input.id}}",
    headers: { a: "{{secrets.KEY}}" },
    body: { n: '{{input["full name"]}}' },
  };
  expect(argumentFields({ type: "http", config })).toEqual(["id", "full name"]);
  const code = "return $data.n * $data?.rate + $data.n + other.input.no + input.trim()";
  expect(argumentFields({ type: "script", scriptId: "s" }, [{ id: "s", code }])).toEqual(["n", "rate"]);
});

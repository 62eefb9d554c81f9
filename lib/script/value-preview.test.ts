import { expect, test } from "vitest";
import { preview } from "./value-preview";

test("a preview is cut between characters, wherever the cut falls", () => {
  const cuts = Array.from({ length: 30 }, (_, at) => preview({ name: "🚀".repeat(40) }, 5 + at));
  expect(cuts.filter((text) => !text.isWellFormed() || !text.includes("…"))).toEqual([]);
});

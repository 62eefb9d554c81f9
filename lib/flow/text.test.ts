import { expect, test } from "vitest";
import { chain, js, py } from "@/e2e/acceptance/kit.mjs";
import { flowRunner } from "@/lib/engine/testing/run";
import { decodeText } from "./text";

test.each([
  ["efbbbfc3a9", "windows-1252", "é"],
  ["feff00e9", undefined, "é"],
  ["80", "ISO-8859-1", "€"],
  ["c3a9", "utf8mb4", "é"],
  ["efbfbd", undefined, "\uFFFD"],
  ["e9", undefined, undefined],
  ["e9", "klingon", undefined],
  ["93", "shift_jis", undefined],
  ["fffe41", undefined, undefined],
])("%s labelled %s is %s", (hex, charset, text) => expect(decodeText(Buffer.from(hex, "hex"), charset)).toBe(text));

const run = flowRunner();

test.each([js("\uFEFF#!/usr/bin/env node\nresult = input"), py("\uFEFFresult = input\r\n")])(
  "$config.language that kept its file's byte-order mark runs",
  async (step) => expect((await run(chain(step), { ctx: { input: 7 } })).output).toBe(7),
);

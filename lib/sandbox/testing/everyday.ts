import { readFileSync } from "node:fs";

/** Reads a file in which each call is followed by an indented line: its value as JSON, or "throws" and the error's name. */
export const readAnswers = (url) =>
  Object.fromEntries(
    Array.from(readFileSync(url, "utf8").matchAll(/(\S[^\r\n]*)\r?\n {2}([^\r\n]*)/g), ([, call, answer]) => [
      call,
      answer,
    ]),
  );

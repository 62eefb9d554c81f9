import { expect, test } from "vitest";
import { headlineOf } from "./headline";

test.each([
  ["# Adds VAT\r\nresult = 1", "Adds VAT"],
  ["// input  The run's input\n// state  More\n\nresult = last_output\n", "last_output"],
  ["function f() {\n  return 1\n}\nreturn {\n  to,\n  gross,\n};\n", "{ to, gross, }"],
  ["x = 1\nprint(x)\n", "print(x)"],
  ["", undefined],
])("the headline of %j", (code, headline) => expect(headlineOf(code)).toBe(headline));

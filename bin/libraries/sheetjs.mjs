// Corrects SheetJS's source as it is bundled. It unescapes a formula's text twice, so "&lt;" in a cell would become "<".
import { readFile } from "node:fs/promises";

const FAULT = "p.v=unescapexml(cref[1]);";

export const correctedSheetJs = {
  name: "corrected-sheetjs",
  setup(build) {
    build.onLoad({ filter: /[\\/]xlsx\.mjs$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(FAULT)) throw new Error(`SheetJS's source lacks ${FAULT} Review bin/libraries/sheetjs.mjs.`);
      return { contents: source.replace(FAULT, 'p.v = tag.t === "str" ? cref[1] : unescapexml(cref[1]);') };
    });
  },
};

import { join } from "node:path";
import { buildSync } from "esbuild";

const root = join(import.meta.dirname, "../../..");

/** A file of this folder, as code for the browser. */
export const bundle = (file, format) =>
  buildSync({ absWorkingDir: root, entryPoints: [join(import.meta.dirname, file)], bundle: true, write: false, format })
    .outputFiles[0].text;

/** Opens an empty page that has the globals of page.ts. It gives the function that calls `preview` there. */
export async function openPreviewPage(page) {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "<body></body>" }));
  await page.goto("/blank");
  await page.addScriptTag({ content: bundle("page.ts", "iife") });
  return (steps, options = {}) => page.evaluate(([steps, options]) => preview(steps, options), [steps, options]);
}

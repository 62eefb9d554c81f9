import { format, parse, resolve } from "url";
import { serveModule } from "../node/module";

export const open = serveModule("url", {
  ...{ URL, URLSearchParams, parse, resolve },
  format: (url: URL | string) => (url instanceof URL ? url.href : format(url)),
});

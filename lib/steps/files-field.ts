import { z } from "zod";
import { field, optionsOf, type FieldMeta } from "./field";

/** How a step hands on the files that reach it. */
export const filesField = (when?: FieldMeta["when"]) =>
  field(z.enum(["inline", "stored"]).default("inline"), {
    label: "Files",
    control: "select",
    options: optionsOf({ stored: "Stored", inline: "Inline, as Base64" }),
    help: "A stored file can be far larger, and has an id in place of base64.",
    advanced: true,
    when,
  });

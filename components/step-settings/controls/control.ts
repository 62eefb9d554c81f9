import type { z } from "zod";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { FieldMeta } from "@/lib/steps/field";
import type { Frame } from "@/components/fields/setting";
import type { ConfigForm } from "../config-form";
import type { Held } from "../use-typed";

/** A control draws one whole setting: it puts itself in a `Setting` with this frame. */
export interface ControlProps extends Held, Pick<FieldMeta, "placeholder" | "options" | "connectionTypes"> {
  frame: Frame;
  /** For a control that draws several of the step's fields. */
  form?: ConfigForm;
  schema?: z.ZodType;
  /** The step's config, with its defaults. */
  config?: JsonObject;
  /** Changes other fields of it. */
  changeConfig?(changes: Record<string, Json | undefined>): unknown;
  allowsSecrets?: boolean;
  /** The name under which this browser keeps text that cannot be saved yet. */
  draftId?: string;
}

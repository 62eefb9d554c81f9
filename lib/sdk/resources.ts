// What the resources of a project have in common.
import { z } from "zod";
import { flagSchema, timeSchema } from "./common";

export const storedSchema = z.object({
  id: z.string(),
  /** Goes up by one with each change. */
  revision: z.int(),
  createdAt: timeSchema,
  updatedAt: timeSchema,
});

/** Flows refer to a connection, a collection or a tool by this, so it never changes. */
export const resourceNameSchema = z
  .string()
  .trim()
  .max(100)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u,
    "A name is letters, digits, spaces and _ . -, and starts with a letter, a digit or _",
  );

export const descriptionSchema = z
  .string()
  .max(2000)
  .regex(/^[^\0]*$/, "The text holds a NUL character");

const isHostPattern = (text: string) =>
  !/\s|,|^(?![a-z]+:\/\/\*\.|\*\.|\*(:\d+)?$).*\*/i.test(text) &&
  [text.replace(/^[a-z]+:\/\//i, "").replace("*", "any"), `[${text}]`].some((host) => URL.canParse(`http://${host}`));

export const hostPatternsSchema = z
  .array(z.string().trim().refine(isHostPattern, "Expected one host, such as api.example.com, *.example.com or *"))
  .max(200);

export const deleteQuerySchema = z.strictObject({
  /** Deletes it even though something uses it. */
  force: flagSchema.default(false),
});
export type DeleteQuery = { force?: boolean };

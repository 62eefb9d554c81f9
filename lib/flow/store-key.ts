import { z } from "zod";

const MAX_KEY_LENGTH = 256;

/** A key of a flow's store. A number, such as a customer's id, stands for its digits. */
export const storeKeySchema = z
  .union([z.string(), z.number(), z.bigint()], "Expected text or a number")
  .transform(String)
  .pipe(
    z
      .string()
      .min(1, "A key cannot be empty")
      .max(MAX_KEY_LENGTH, `A key has at most ${MAX_KEY_LENGTH} characters`)
      // A database would store these as another character, and two keys would become one.
      .refine((key) => !/[\0\p{Surrogate}]/u.test(key), "A key cannot hold NUL or half of a character"),
  );

// What is known of a script's `main` before it runs. lib/script/python/runnel_script/signature.py is the Python twin.

/** The top-level name from which parameters are filled. */
export const ALL_ARGUMENTS = "inputs";
/** The part of it that was handed to this very step, from which a parameter for the rest is filled. */
export const HANDED_ARGUMENTS = "__handed";

/** A guest warns with this. A step whose script then gives no value fails. */
export const MAIN_NEVER_CALLED = "The script defines main and never calls it.";

/** Whether a parameter's name says that it is for the `main` style's context. */
export const isContextName = (name: string): boolean => /^(_|c$)|ctx|^context$/i.test(name);

export interface Named {
  name: string;
  isOptional: boolean;
  /** TypeScript declares it as a `Date`, which JSON holds as text. */
  isDate?: boolean;
}

export type Parameter =
  | (Named & {
      /** The members that the script reads from it. Absent when it does not use it at all. */
      members?: string[];
    })
  | { fields: Named[]; hasRest: boolean; isOptional: boolean };

/** Windmill's starter scripts import it, and many scripts keep the line without using it. */
export const WINDMILL_CLIENT = /^(npm:)?windmill-client(@|$)|^https:\/\/deno\.land\/x\/windmill\b/;

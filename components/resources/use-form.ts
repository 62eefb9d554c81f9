import { useState, type ChangeEvent } from "react";
import { stringifyJson } from "@/lib/flow/json-text";

type TextKey<Values> = { [Key in keyof Values]: Values[Key] extends string ? Key : never }[keyof Values];

/** The values of a form in a dialog. */
export function useForm<Values extends object>(initial: Values) {
  const [first, setFirst] = useState(initial);
  const [values, setValues] = useState(initial);
  const set = (changes: Partial<Values>) => setValues((old) => ({ ...old, ...changes }));
  return {
    values,
    set,
    settle: () => setFirst(values),
    isChanged: stringifyJson(values) !== stringifyJson(first),
    /** The props that tie a text box to one of the values. */
    text: (key: TextKey<Values>) => ({
      value: values[key] as string,
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
        set({ [key]: target.value } as Partial<Values>),
    }),
  };
}

export type Form<Values extends object> = ReturnType<typeof useForm<Values>>;

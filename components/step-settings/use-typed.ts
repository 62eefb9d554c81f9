import { useState } from "react";
import { jsonEqual, type Json } from "@/lib/flow/json";
import { messageOf } from "@/lib/flow/step-error";

/** Gives why the value was refused, or nothing. `undefined` leaves the setting at its default. */
export type Change = (value: Json | undefined) => string | undefined;

export interface Held {
  value: Json | undefined;
  /** What holds while there is no value. */
  initial?: Json;
  onChange: Change;
}

export interface Notation<Typed> {
  write(value: Json | undefined): Typed;
  /** Throws to refuse what was typed. */
  read(typed: Typed): Json | undefined;
}

/**
 * Keeps what a person types as they typed it, while the flow gets what it means. What is refused stays in the field,
 * with the reason. A change from elsewhere, such as an undo, replaces it.
 */
export function useTyped<Typed>({ value, initial, onChange }: Held, { write, read }: Notation<Typed>) {
  const fresh = () => ({ given: value, meant: value, typed: write(value), refusal: undefined as string | undefined });
  const [state, setState] = useState(fresh);
  const orInitial = (own: Json | undefined) => (own === undefined ? initial : own);
  if (!jsonEqual(value, state.given))
    setState(jsonEqual(orInitial(value), orInitial(state.meant)) ? { ...state, given: value } : fresh());

  function type(typed: Typed) {
    let meant: Json | undefined;
    let refusal: string | undefined;
    try {
      meant = read(typed);
      refusal = onChange(meant);
    } catch (error) {
      refusal = messageOf(error);
    }
    setState((old) => ({ ...old, typed, refusal, meant: refusal ? old.meant : meant }));
  }
  return { typed: state.typed, refusal: state.refusal, type };
}

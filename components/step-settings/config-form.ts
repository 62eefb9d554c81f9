import type { ComponentType, ReactNode } from "react";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import type { Field } from "@/lib/steps/field";
import type { ControlProps } from "./controls/control";
import type { Note } from "@/components/fields/setting";

export type Changes = Record<string, Json | undefined>;

export interface FieldProblem extends Note {
  code: string;
  field?: string;
}

/** A config that is being edited: a step's own, or the changes that one of its fallbacks makes. */
export interface ConfigForm {
  step: Step;
  /** Unique in this browser. */
  id: string;
  written: JsonObject;
  /** What the step would run with, defaults included. */
  config: JsonObject;
  problems: readonly FieldProblem[];
  /** Gives why the changes were refused, or nothing. */
  change(changes: Changes): string | undefined;
}

/** Where a field differs from what its schema alone would give. */
export interface FieldLook {
  Control?: ComponentType<ControlProps>;
  applies?(config: JsonObject): boolean;
  advanced?: boolean | ((config: JsonObject) => boolean);
  /** Its state, for the chip beside Advanced. */
  chip?(config: JsonObject): ReactNode;
  /** What to change when the control gives this value. */
  changes?(value: Json | undefined, config: JsonObject): Changes;
  /** Other fields whose problems it shows while they are hidden. */
  standsFor?: string[];
}

/** What a kind adds to its generated form. Most kinds need none. */
export interface KindForm {
  Above?: ComponentType<{ form: ConfigForm }>;
  Below?: ComponentType<{ form: ConfigForm }>;
  fields?: Record<string, FieldLook>;
  /** Fields that are edited outside the form, with the control by which a fallback changes them. */
  inFallbacks?: Record<string, ComponentType<ControlProps>>;
  /** Output variable is not put under Advanced. */
  namesOutput?: boolean;
}

export type Row = Field & Omit<FieldLook, "advanced"> & Required<Pick<FieldLook, "Control">>;

import { create } from "zustand";
import type { Placement } from "@/lib/editor";
import type { Position } from "@/lib/flow/schema";

/** What the rest of the editor may ask of the canvas. */
export interface CanvasView {
  focus(): void;
  fit(): void;
  /** Pans to a step, and with `readable` zooms in if it is tiny. */
  reveal(key: string, readable?: boolean): void;
  /** The point of the canvas under the pointer, or else its middle. */
  spot(): Position;
  toScreen(point: Position): Position;
}

/** What is open on the editor's page. None of it belongs to the flow. */
interface Panels {
  view: CanvasView | null;
  dialog: "commands" | "keys" | "settings" | "connect" | "conflict" | "replay" | "tests" | "subFlow" | null;
  /** `at` is on the screen. */
  picker: { placement: Placement; at: Position } | null;
  renaming: string | null;
  /** The step that has just been added, until its inspector has taken the focus. */
  added: string | null;
  editingNote: string | null;
  /** Asks for the Publish review, after which these failed runs are to be carried on. */
  carryOn: string[] | null;
  isDragging: boolean;
  /** The edge or loop that would take what is being dragged. */
  dropTarget: string | null;
}

export const usePanels = create<Panels>(() => ({
  view: null,
  dialog: null,
  picker: null,
  renaming: null,
  added: null,
  editingNote: null,
  carryOn: null,
  isDragging: false,
  dropTarget: null,
}));

/** `null` while another tab of the flow is shown. */
export const canvasView = (): CanvasView | null => usePanels.getState().view;

export const openDialog = (dialog: Panels["dialog"]): void => usePanels.setState({ dialog });

/** Asks, beside the pointer, which kind of step to add. */
export const pickStep = (placement: Placement, pointer?: { clientX: number; clientY: number }): void =>
  usePanels.setState({ picker: { placement, at: { x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 } } });

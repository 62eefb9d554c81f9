import type { Flow, Note, Position } from "@/lib/flow/schema";
import { freeName, noteId } from "../ids";
import { snap } from "../layout/geometry";
import { patch, updateFlow } from "./fields";
import { mapSame } from "../graphs";

export const newNote = (flow: Flow, position: Position): Note => ({
  id: freeName("note", new Set(flow.notes?.map(({ id }) => id))),
  text: "",
  position: snap(position),
});

export const addNote = (flow: Flow, note: Note): Flow => updateFlow(flow, { notes: [...(flow.notes ?? []), note] });

export const updateNote = (flow: Flow, id: string, changes: Partial<Note>): Flow =>
  updateFlow(flow, {
    notes: flow.notes && mapSame(flow.notes, (note) => (noteId(note) === id ? patch(note, changes) : note)),
  });

import { createContext } from "react";

/** Editors below share an undo stack only with earlier ones that had the same scope, as well as the same `modelId`. */
export const UndoScope = createContext(0);

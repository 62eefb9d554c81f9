import type { ReactNode } from "react";
import type { Connection } from "@/lib/sdk";

/** The part of the dialog that depends on the connection's type. */
export interface TypeForm {
  fields: ReactNode;
  isChanged: boolean;
  save(name: string): Promise<Connection>;
  /** Takes what is typed for saved. */
  settle(): void;
}

import type { ReactNode } from "react";
import type { Connection } from "@/lib/sdk";

/** The part of the dialog that depends on the connection's type. */
export interface TypeForm {
  fields: ReactNode;
  isChanged: boolean;
  save(name: string): Promise<Connection>;
  /** Where its credential goes, and the texts that may name secrets. */
  sends: { to: string; texts: string[] };
  needsSignIn?: boolean;
  /** Takes what is typed for saved. */
  settle(): void;
}

import type { Driver } from "./connect";

export interface SignInRow {
  connectionId: string;
  state: "connected" | "reconnect";
  sealed: string;
  revision: number;
  /** 0 when nobody holds it. */
  heldUntilMs: number;
}

const NEXT = { increment: 1 };

export const createSignInStore = ({ prisma, write }: Driver) => ({
  async find(connectionId: string): Promise<SignInRow | undefined> {
    const row = await prisma.connectionSignIn.findUnique({ where: { connectionId } });
    return row ? ({ ...row, heldUntilMs: Number(row.heldUntilMs ?? 0) } as SignInRow) : undefined;
  },

  /** A new sign-in takes the place of any other. */
  async put(connectionId: string, sealed: string): Promise<void> {
    const fields = { state: "connected", sealed, heldUntilMs: null };
    const [create, update] = [
      { ...fields, connectionId, revision: 1 },
      { ...fields, revision: NEXT },
    ];
    await write((db) => db.connectionSignIn.upsert({ where: { connectionId }, create, update }));
  },

  /** True for just one of all who read this row. */
  async hold({ connectionId, revision, sealed }: SignInRow, heldUntilMs: number): Promise<boolean> {
    const change = { where: { connectionId, revision, sealed }, data: { heldUntilMs, revision: NEXT } };
    return (await write((db) => db.connectionSignIn.updateMany(change))).count > 0;
  },

  /** Ends a hold. False when the row's tokens have been replaced or deleted meanwhile. */
  async settle({ connectionId, sealed }: SignInRow, fields: Partial<Pick<SignInRow, "state" | "sealed">>) {
    const change = { where: { connectionId, sealed }, data: { ...fields, heldUntilMs: null, revision: NEXT } };
    return (await write((db) => db.connectionSignIn.updateMany(change))).count > 0;
  },

  delete: async (connectionId: string) =>
    void (await write((db) => db.connectionSignIn.deleteMany({ where: { connectionId } }))),
});

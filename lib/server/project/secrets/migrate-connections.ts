import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Database } from "../../db";
import type { Cipher } from "../../base/cipher";
import { isSplit, splitConnection } from "./connection-parts";
import { placeOf } from "./keyring";

/** 0.1.0 stored a connection's user and the queries of its addresses in the clear. This needs the key, which SQL lacks. */
export async function migrateConnections(db: Database, cipher: Cipher): Promise<void> {
  for (const old of await db.resources.allConnections()) {
    if (old.settings.type !== "http") continue;
    const opened = old.sealed ? cipher.open(old.sealed, placeOf(old)) : "";
    if (opened === undefined || isSplit(opened)) continue;
    const split = splitConnection(old.settings, opened);
    const [settings, toSeal] = [{ ...old.settings, ...split.settings }, split.toSeal];
    if (toSeal === undefined && jsonEqual(settings as Json, old.settings as Json)) continue;
    await db.resources.rewrite(old, { name: old.name, settings, sealed: toSeal && cipher.seal(toSeal, placeOf(old)) });
  }
}

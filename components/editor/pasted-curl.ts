import { create } from "zustand";
import { api } from "@/components/account/api";
import type { OfferedSecret } from "@/lib/editor/curl/texts";

/** The credentials of a pasted command. They are never in the flow, and are here only until their dialog closes. */
export const useOffers = create<{ stepKey: string; secrets: OfferedSecret[] }>(() => ({ stepKey: "", secrets: [] }));

export const offerSecrets = (stepKey: string, secrets: OfferedSecret[]): void =>
  useOffers.setState({ stepKey, secrets });

export async function readPastedCurl(text: string) {
  const [{ readCurl }, { data }] = await Promise.all([import("@/lib/editor/curl/read-curl"), api.secrets.list()]);
  return readCurl(
    text,
    data.map(({ name }) => name),
  );
}

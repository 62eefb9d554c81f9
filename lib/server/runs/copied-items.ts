import type { Offer, Taken } from "../db/seen-items";

/** For a test run: what the live flow has seen counts, if there is one, and what this run is given stays with it. */
export function copiedItems(peek?: (offer: Offer) => Promise<Taken | undefined>) {
  const places = new Map<string, string>();
  return async (offer: Offer): Promise<Taken> => {
    const { fresh, isFirst } = (await peek?.(offer)) ?? { fresh: new Set(offer.hashes), isFirst: true };
    for (const hash of fresh) {
      const item = `${offer.step} ${hash}`;
      if ((places.get(item) ?? offer.place) === offer.place) places.set(item, offer.place);
      else fresh.delete(hash);
    }
    return { fresh, isFirst };
  };
}

import type { GuestEvent } from "@/lib/script/guest/protocol";

const MAX_REJECTIONS = 10_000;

/** The promises that were rejected and have no handler so far, and what the guest has yet to hear of them. */
export class Rejections<Key, Reason> {
  private readonly ids = new Map<Key, number>();
  private readonly news = new Map<number, [GuestEvent, Reason?]>();
  private lastId = 0;

  add(promise: Key, keepReason: () => Reason): void {
    if (this.ids.size >= MAX_REJECTIONS) return;
    this.ids.set(promise, ++this.lastId);
    this.news.set(this.lastId, [["rejected", this.lastId], keepReason()]);
  }

  /** The promise has got a handler. Gives its reason, if the guest was never handed that. */
  remove(promise: Key): Reason | undefined {
    const id = this.ids.get(promise);
    if (id === undefined) return undefined;
    const untold = this.news.get(id);
    this.ids.delete(promise);
    if (untold) this.news.delete(id);
    else this.news.set(id, [["handled", id]]);
    return untold?.[1];
  }

  takeNews(): [GuestEvent, Reason?][] {
    const news = [...this.news.values()];
    this.news.clear();
    return news;
  }
}

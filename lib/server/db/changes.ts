import { logFault } from "../base/log";

/** `key` is absent when news may have been missed, as after a lost connection: anything may then have changed. */
export type ChangeListener = (key?: string) => void | Promise<void>;

/** Tells every process that shares the database that some rows have changed, so that none trusts an old copy. */
export interface Changes {
  /** Call it after the commit. This process's listeners are called at once, and the others' within moments. */
  announce(topic: string, key: string): Promise<void>;
  /** Gives the function that stops listening. */
  on(topic: string, listener: ChangeListener): () => void;
}

/** `broadcast` reaches the other processes, if there are any, and their news comes in through `hear`. */
export function createChanges(broadcast?: (topic: string, key: string) => Promise<void>) {
  const topics = new Map<string, Set<ChangeListener>>();

  async function hear(topic: string, key?: string): Promise<void> {
    const tell = async (listener: ChangeListener) => listener(key);
    const report = (error: unknown) => logFault(`following a change of ${topic}`, error);
    await Promise.all([...(topics.get(topic) ?? [])].map((listener) => tell(listener).catch(report)));
  }

  const changes: Changes = {
    async announce(topic, key) {
      await Promise.all([hear(topic, key), broadcast?.(topic, key)]);
    },
    on(topic, listener) {
      const listeners = topics.get(topic) ?? new Set();
      topics.set(topic, listeners.add(listener));
      return () => void (listeners.delete(listener) && listeners.size === 0 && topics.delete(topic));
    },
  };
  return { changes, hear, doubtAll: () => [...topics.keys()].forEach((topic) => void hear(topic)) };
}

import { collectionPerformers } from "./collections";
import { performRequest } from "./http";
import { performChat } from "./model";
import { performTakeNewItems } from "./new-items";
import type { Performer } from "./performer";
import { socketPerformers } from "./sockets";
import { storePerformers } from "./store";
import { performToolCall } from "./tools";
import { waitPerformers } from "./waits";

export const PERFORMERS: readonly Performer[] = [
  performRequest,
  ...socketPerformers,
  ...collectionPerformers,
  ...storePerformers,
  performTakeNewItems,
  performToolCall,
  performChat,
  ...waitPerformers,
];

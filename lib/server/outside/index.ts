import { performApiCall } from "./apis";
import { collectionPerformers } from "./collections";
import { performSend } from "./email";
import { performRequest } from "./http";
import { agentPerformers } from "./models";
import { performTakeNewItems } from "./new-items";
import type { Performer } from "./performer";
import { socketPerformers } from "./sockets";
import { sqlPerformers } from "./sql";
import { staticDataPerformers } from "./static-data";
import { storePerformers } from "./store";
import { performToolCall } from "./tools";
import { waitPerformers } from "./waits";

export const PERFORMERS: readonly Performer[] = [
  performRequest,
  performApiCall,
  ...socketPerformers,
  ...collectionPerformers,
  ...storePerformers,
  ...sqlPerformers,
  performSend,
  ...staticDataPerformers,
  performTakeNewItems,
  performToolCall,
  ...agentPerformers,
  ...waitPerformers,
];

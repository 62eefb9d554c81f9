import { apiCall } from "./api";
import { collections } from "./collections";
import type { Action } from "./define-action";
import { emailSend } from "./email";
import { httpRequest } from "./http";
import { socketClose, socketNext, socketOpen, socketSend } from "./sockets";
import { sqlQuery, sqlTransaction } from "./sql";
import { changeStaticData, readStaticData } from "./static-data";
import { store } from "./store";
import { toolCall } from "./tools";

/** Those that a script can call by name. An action that only one kind of step calls lives in that kind's folder. */
export const SCRIPT_ACTIONS: readonly Action[] = [
  httpRequest,
  apiCall,
  ...[socketOpen, socketNext, socketSend, socketClose],
  ...Object.values(collections),
  ...Object.values(store),
  ...[sqlQuery, sqlTransaction, emailSend],
  ...[readStaticData, changeStaticData],
  toolCall,
];

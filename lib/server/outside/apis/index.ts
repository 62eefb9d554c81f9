import { apiCall } from "@/lib/actions/api";
import { atOnce, performer } from "../performer";

/** Each answer is held whole, so this bounds the server's memory for one script. */
const lineOf = atOnce(16);

export const performApiCall = performer(apiCall, async (input, performance) => {
  const { callOperation } = await import("./call");
  return lineOf(performance.caller)(() => callOperation(input, performance));
});

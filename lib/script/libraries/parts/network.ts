import host from "guest:host";
import { createNetwork } from "@/lib/script/guest/network";

export const network = createNetwork(host);

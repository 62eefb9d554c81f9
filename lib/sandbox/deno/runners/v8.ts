import { createV8Sandbox } from "@/lib/sandbox/v8";
import { servePipes } from "../serve-pipes";

await servePipes(createV8Sandbox);

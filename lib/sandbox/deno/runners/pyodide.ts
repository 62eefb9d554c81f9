import { createPyodideSandbox } from "@/lib/sandbox/pyodide";
import { servePipes } from "../serve-pipes";

await servePipes(createPyodideSandbox);

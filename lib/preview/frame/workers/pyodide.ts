import { createPyodideSandbox } from "@/lib/sandbox/pyodide";
import { servePort } from "../serve-port";

servePort(createPyodideSandbox);

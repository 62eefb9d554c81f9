import { wallLess } from "@/lib/sandbox/testing/wall-less";
import { servePort } from "../frame/serve-port";

servePort(wallLess());

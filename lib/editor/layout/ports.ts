import { ERROR_PORT } from "@/lib/flow/graph";
import type { Position, Step } from "@/lib/flow/schema";
import { outPortsOf } from "@/lib/steps";
import { sizeOf, STEP_SIZE } from "./geometry";

const PORT_SPACING = 32;
const ERROR_PORT_INSET = 32;

/** Where edges arrive, from the step's corner. */
export const INLET: Position = { x: 0, y: STEP_SIZE.height / 2 };

/** Where a port's edges leave, from the step's corner: errors from the bottom, the rest from the right. */
export function outletOf(step: Step, port: string): Position {
  const { width, height } = sizeOf(step);
  if (port === ERROR_PORT) return { x: width - ERROR_PORT_INSET, y: height };
  const ports = outPortsOf(step);
  return { x: width, y: INLET.y + (Math.max(0, ports.indexOf(port)) - (ports.length - 1) / 2) * PORT_SPACING };
}

import { Play } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button, Tooltip } from "@/components/ui";

export const testOnKey = (run: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
};

export const TestButton = ({ isRunning, onRun }: { isRunning: boolean; onRun(): void }) => (
  <Tooltip content="Run it on the server" shortcut="Mod+Enter">
    <Button size="sm" variant="primary" icon={<Play />} loading={isRunning} onClick={onRun}>
      Run test
    </Button>
  </Tooltip>
);

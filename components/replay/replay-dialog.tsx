import { useState } from "react";
import { useEditorState } from "@/components/editor/editor-context";
import { openDialog } from "@/components/editor/panels";
import { Dialog, Select, Tab, TabList, TabPanel, Tabs, useStored } from "@/components/ui";
import { MAX_REPLAYED_RUNS } from "@/lib/sdk/replay";
import { ReplayedRuns } from "./replayed-runs";
import { TestList } from "./test-list";

const LIMITS = [5, 20, MAX_REPLAYED_RUNS].map((limit) => ({ value: String(limit), label: `Last ${limit} runs` }));
const PANEL = "overflow-y-auto px-5 py-4";

export function ReplayDialog({ opensOn }: { opensOn: "runs" | "tests" }) {
  const [tab, setTab] = useState<string>(opensOn);
  const [limit, setLimit] = useStored("replay-limit", "20");
  const testCount = useEditorState((state) => state.flow.tests?.length);
  const picker = (
    <Select label="How many runs" variant="ghost" size="sm" value={limit} options={LIMITS} onChange={setLimit} />
  );
  return (
    <Dialog
      open
      onOpenChange={() => openDialog(null)}
      size="lg"
      title="Replay"
      description="Your draft, run on what real runs recorded. Nothing is sent, written or stored."
      className="flex h-136 p-0"
    >
      <Tabs value={tab} onValueChange={setTab} className="flex-1">
        <TabList label="What to replay" className="px-3" actions={tab === "runs" && picker}>
          <Tab value="runs">Recent runs</Tab>
          <Tab value="tests" count={testCount}>
            Tests
          </Tab>
        </TabList>
        <TabPanel value="runs" className={PANEL}>
          <ReplayedRuns limit={Number(limit)} />
        </TabPanel>
        <TabPanel value="tests" className={PANEL}>
          <TestList />
        </TabPanel>
      </Tabs>
    </Dialog>
  );
}

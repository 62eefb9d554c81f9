import { RunPage } from "@/components/runs/run-page";
import { RunsPage } from "@/components/runs/runs-page";

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ run?: string | string[] }>;
}

export default async function Page({ params, searchParams }: Props) {
  const [{ id }, { run }] = await Promise.all([params, searchParams]);
  return typeof run === "string" ? <RunPage key={run} runId={run} flowId={id} /> : <RunsPage flowId={id} />;
}

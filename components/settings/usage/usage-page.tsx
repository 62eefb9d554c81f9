"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/account/api";
import { ErrorState, LoadingState, Notice, RowLink, Segmented, Table, Td, Th, Tr } from "@/components/ui";
import { SettingsCard, SettingsSection } from "../settings-section";
import { formatAmount, MEASURE_LABELS, MEASURES, type Measure, type Totals } from "./measures";
import { UsageChart } from "./usage-chart";

const DAY_MS = 86_400_000;
const PERIODS = ["7", "30", "90"].map((value) => ({ value, label: `${value} days` }));

async function loadUsage(count: number, signal: AbortSignal) {
  const dayAt = (at: number) => new Date(Date.now() - (count - 1 - at) * DAY_MS).toISOString().slice(0, 10);
  const days = Array.from({ length: count }, (_, at) => dayAt(at));
  return { days, usage: await api.usage({ since: `${days[0]}T00:00:00Z` }, { signal }) };
}

interface BreakdownProps {
  by: string;
  measures: Measure[];
  rows: { id: string; name: ReactNode; totals: Partial<Totals> }[];
}

function Breakdown({ by, measures, rows }: BreakdownProps) {
  if (rows.length === 0) return null;
  return (
    <SettingsCard>
      <Table label={`Usage by ${by.toLowerCase()}`}>
        <thead>
          <tr>
            <Th>{by}</Th>
            {measures.map((measure) => (
              <Th key={measure} className="w-34 text-right">
                {MEASURE_LABELS[measure]}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, name, totals }) => (
            <Tr key={id}>
              <Td>{name}</Td>
              {measures.map((measure) => (
                <Td key={measure} className="text-right text-muted tabular-nums">
                  {formatAmount(totals[measure] ?? 0)}
                </Td>
              ))}
            </Tr>
          ))}
        </tbody>
      </Table>
    </SettingsCard>
  );
}

export function UsagePage() {
  const [period, setPeriod] = useState("30");
  const { data, error, refetch } = useQuery({
    queryKey: ["usage", period],
    queryFn: ({ signal }) => loadUsage(Number(period), signal),
    placeholderData: keepPreviousData,
  });

  function content() {
    if (error) return <ErrorState title="The usage could not be loaded" error={error} onRetry={refetch} />;
    if (!data) return <LoadingState />;
    const flows = data.usage.flows.map(({ flowId, flowName, ...totals }) => ({
      id: flowId ?? "",
      name: flowName ? (
        <RowLink href={`/flows/${flowId}/runs`}>{flowName}</RowLink>
      ) : (
        <span className="text-faint">{flowId ? "A deleted flow" : "Flows that were not saved"}</span>
      ),
      totals,
    }));
    const models = data.usage.models.map(({ model, ...totals }) => ({ id: model, name: model, totals }));
    return (
      <>
        <UsageChart {...data} />
        {flows.length === 0 && <Notice>No step ran on the Container or Daytona runtime in this period.</Notice>}
        <Breakdown by="Flow" measures={MEASURES} rows={flows} />
        <Breakdown by="Model" measures={["inputTokens", "outputTokens"]} rows={models} />
      </>
    );
  }

  return (
    <SettingsSection
      title="Usage"
      description="The time that this project's steps spent in sandboxes, and the model tokens that they used. Days are in UTC."
      actions={<Segmented label="Period" options={PERIODS} value={period} onChange={setPeriod} />}
    >
      {content()}
    </SettingsSection>
  );
}

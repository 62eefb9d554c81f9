import { create } from "zustand";
import { persist } from "zustand/middleware";
import { api } from "@/components/account/api";
import type { ReportEntry } from "@/lib/flow/import-report";
import type { Json } from "@/lib/flow/json";

export type Task = ReportEntry & { isTicked?: boolean };

interface Reports {
  /** By flow, until its checklist is dismissed. */
  reports: Record<string, Task[] | undefined>;
  /** The flow whose checklist is open. */
  shown: string | null;
}

export const useImportReports = create<Reports>()(
  persist((): Reports => ({ reports: {}, shown: null }), {
    name: "runnel.imports",
    partialize: ({ reports }) => ({ reports }),
  }),
);

export const setReport = (flowId: string, report: Task[] | undefined): void =>
  void useImportReports.setState(({ reports }) => ({ reports: { ...reports, [flowId]: report } }));

export const showReport = (shown: string | null): void => void useImportReports.setState({ shown });

export const addToReport = (flowId: string, entries: ReportEntry[]): void =>
  setReport(flowId, [...(useImportReports.getState().reports[flowId] ?? []), ...entries]);

export const convertExport = (source: Json, trigger?: string) =>
  api.flows.import({ source, trigger, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone });

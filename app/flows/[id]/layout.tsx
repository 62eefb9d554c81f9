import type { ReactNode } from "react";
import { FlowFrame } from "@/components/workspace/flow-frame";

export default async function FlowLayout({
  params,
  children,
}: {
  params: Promise<{ id: string }>;
  children: ReactNode;
}) {
  return <FlowFrame flowId={(await params).id}>{children}</FlowFrame>;
}

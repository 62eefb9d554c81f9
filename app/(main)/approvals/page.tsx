import { ApprovalsPage } from "@/components/runs/approvals-page";

export const metadata = { title: "Approvals" };

export default function Page() {
  return <ApprovalsPage />;
}

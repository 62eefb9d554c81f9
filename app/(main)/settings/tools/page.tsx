import { ToolsPage } from "@/components/settings/tools/tools-page";

export const metadata = { title: "Tools" };

export default function Page() {
  return <ToolsPage />;
}

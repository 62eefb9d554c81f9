import { ConnectionsPage } from "@/components/settings/connections/connections-page";

export const metadata = { title: "Connections" };

export default function Page() {
  return <ConnectionsPage />;
}

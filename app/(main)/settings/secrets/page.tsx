import { SecretsPage } from "@/components/settings/secrets/secrets-page";

export const metadata = { title: "Secrets" };

export default function Page() {
  return <SecretsPage />;
}

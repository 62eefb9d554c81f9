import { TokensPage } from "@/components/settings/tokens/tokens-page";

export const metadata = { title: "Tokens" };

export default function Page() {
  return <TokensPage />;
}

import { InvitePage } from "@/components/account/invite-page";

export const metadata = { title: "Invitation" };

export default function Page() {
  return <InvitePage />;
}

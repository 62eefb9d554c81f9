import { SignInReturn } from "@/components/resources/connections/sign-in-return";

export const metadata = { title: "Connecting" };

export default function Page() {
  return <SignInReturn />;
}

export { UsagePage as default } from "@/components/settings/usage/usage-page";

export const metadata = { title: "Usage" };

export { IntegrationsPage as default } from "@/components/settings/integrations/integrations-page";

export const metadata = { title: "Integrations" };

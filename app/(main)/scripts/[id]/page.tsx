import { ScriptPage } from "@/components/scripts/script-page";

export const metadata = { title: "Script" };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return <ScriptPage key={id} id={id} />;
}

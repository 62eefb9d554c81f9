import { VersionsPage } from "@/components/versions/versions-page";

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  return <VersionsPage flowId={(await params).id} />;
}

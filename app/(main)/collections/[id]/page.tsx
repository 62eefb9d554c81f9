import { CollectionPage } from "@/components/collections/collection-page";

export const metadata = { title: "Collection" };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  return <CollectionPage key={id} id={id} />;
}

import { CollectionsPage } from "@/components/collections/collections-page";

export const metadata = { title: "Collections" };

export default function Page() {
  return <CollectionsPage />;
}

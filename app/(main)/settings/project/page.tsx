import { ProjectPage } from "@/components/settings/project/project-page";

export const metadata = { title: "Project" };

export default function Page() {
  return <ProjectPage />;
}

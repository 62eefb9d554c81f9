import { api } from "@/components/account/api";
import { LeftDrafts } from "@/components/resources/left-drafts";
import { SCRIPT_DRAFTS } from "./script-draft";

const { scripts } = api.automate;

export const LeftScripts = ({ id }: { id?: string }) => (
  <LeftDrafts
    id={id}
    format={SCRIPT_DRAFTS}
    read={scripts.get}
    create={async (values) => `/scripts/${(await scripts.create(values)).id}`}
  />
);

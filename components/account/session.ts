import { create } from "zustand";
import type { Project } from "@/lib/sdk";
import { PROJECT_HEADER, USER_HEADER } from "@/lib/sdk/access";
import { createAccountClient, type Session } from "@/lib/sdk/account";
import { leaveFor, openProjectId, pinProject, switchProject } from "./open-project";

export const account = createAccountClient({ baseUrl: "" });

interface SignedIn {
  user?: NonNullable<Session["user"]>;
  project?: Project;
  projects: Project[];
  /** The session ended while this page was open. */
  hasEnded: boolean;
}

export const useSignedIn = create<SignedIn>(() => ({ projects: [], hasEnded: false }));

export const here = () => location.pathname + location.search;

function follow({ user, projects }: Session): void {
  const known = useSignedIn.getState().user;
  if (!user) {
    useSignedIn.setState({ hasEnded: true });
    if (!known) location.replace(`/sign-in?next=${encodeURIComponent(here())}`);
    return;
  }
  const [first] = projects;
  const project = projects.find(({ id }) => id === (openProjectId() ?? first?.id));
  if (!first) location.replace("/sign-in");
  else if (!project) switchProject(first.id, known ? "/" : here());
  else if (known && known.id !== user.id) location.reload();
  else {
    pinProject(project.id);
    useSignedIn.setState({ user, project, projects, hasEnded: false });
  }
}

/** Asks the server who is signed in, and leaves the page if they cannot be on it. */
export const checkSession = (): Promise<void> => account.session().then(follow);

let firstCheck: Promise<void> | undefined;

/** Resolves once the page knows who is signed in. Those who ask meanwhile share one request. */
export async function signedIn(): Promise<void> {
  if (!useSignedIn.getState().user) await (firstCheck ??= checkSession().finally(() => (firstCheck = undefined)));
}

const signedInAgain = () =>
  new Promise<void>((resolve) => {
    const stop = useSignedIn.subscribe(({ hasEnded }) => {
      if (hasEnded) return;
      stop();
      resolve();
    });
  });

export function fetchInProject(projectId: string | null, url: string, init: RequestInit): Promise<Response> {
  const userId = useSignedIn.getState().user?.id;
  const whose = { ...(projectId && { [PROJECT_HEADER]: projectId }), ...(userId && { [USER_HEADER]: userId }) };
  return fetch(url, { ...init, headers: { ...init.headers, ...whose } });
}

/** A request that finds the session over waits for a new sign-in and is sent again, so no page loses its work to one. */
export async function fetchSignedIn(url: string, init: RequestInit): Promise<Response> {
  const projectId = openProjectId();
  const send = () => fetchInProject(projectId, url, init);
  const response = await send();
  if (response.status !== 401) return response;
  await checkSession();
  if (useSignedIn.getState().hasEnded) await signedInAgain();
  return send();
}

export async function signOut(): Promise<void> {
  await account.signOut();
  await leaveFor("/sign-in");
}

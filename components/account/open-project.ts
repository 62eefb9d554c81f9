const KEY = "runnel.project";

/** The tab's own choice comes first, so that two tabs can show two projects. A new tab starts from the latest choice. */
function readChoice(): string | null {
  try {
    return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

let pinned: string | null = null;

/** `null` leaves it to the server. Once known it never changes in a page, so no request goes to another project. */
export const openProjectId = (): string | null => (pinned ??= readChoice());

function remember(id: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, id);
  } catch {
    // With storage switched off, each page opens in the person's first project.
  }
}

export function pinProject(id: string): void {
  pinned = id;
  remember(id);
}

/** Never resolves, so that a form which waits for it stays busy until the page is gone. */
export function leaveFor(path: string): Promise<never> {
  location.assign(path);
  return new Promise(() => {});
}

/** Loads the page afresh, so that nothing of one project is left on show in another. */
export function switchProject(id: string, path = "/"): Promise<never> {
  remember(id);
  return leaveFor(path);
}

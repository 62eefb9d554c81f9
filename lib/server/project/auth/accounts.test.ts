import { describe, expect, test } from "vitest";
import { readSettings } from "../../base/settings";
import { spawnRunnel } from "../../testing/cli-process";
import { sql } from "../../testing/database-file";
import { browser, OWNER } from "../../testing/people";
import { ownServer, sharedServer } from "../../testing/use-server";
import { createAttempts } from "./attempts";
import { codeNotice, needsCode } from "./first-sign-up";

const refusal = (status, text = "") => ({ status, message: expect.stringContaining(text) });
const keyOf = ({ path }) => path.split("#")[1];
const { email, password } = OWNER;

describe("the first sign-up", () => {
  test.each([
    [{}, {}, false],
    [{ RUNNEL_PUBLIC_URL: "http://runnel.localhost:8080" }, {}, false],
    [{ RUNNEL_HOST: "::1" }, { host: "[::1]:3000" }, false],
    [{ RUNNEL_HOST: "0.0.0.0" }, {}, true],
    [{ RUNNEL_PUBLIC_URL: "https://flows.example.test" }, {}, true],
    [{ RUNNEL_ALLOWED_HOSTS: "flows" }, {}, true],
    [{}, { host: "192.0.2.1:3000" }, true],
    [{}, { "x-forwarded-for": "192.0.2.1" }, true],
  ])("with the settings %j and the headers %j, whether it needs a code is %s", (settings, headers, expected) => {
    expect(needsCode(readSettings(settings), { headers: { host: "localhost:3000", ...headers } })).toBe(expected);
  });

  test("behind a proxy takes the code as it is typed, happens once, and gives a cookie for TLS only", async () => {
    const server = await ownServer({ RUNNEL_PUBLIC_URL: "https://flows.example.test" });
    const visitors = [1, 2].map(() => browser(server.url, { "x-forwarded-proto": "https" }));
    const { account } = visitors[0];
    expect((await account.session()).firstSignUp).toEqual({ needsCode: true });
    await expect(account.signUp(OWNER)).rejects.toMatchObject(refusal(403, "needs a code"));
    await expect(account.signUp({ ...OWNER, code: "0000" })).rejects.toMatchObject(refusal(403, "code is wrong"));

    const code = ` ${codeNotice(server.services.settings).split(" ").at(-1).toLowerCase().replaceAll("-", " ")}\r\n`;
    const race = visitors.map(({ account }, at) => account.signUp({ ...OWNER, email: `${at}@example.com`, code }));
    expect((await Promise.allSettled(race)).map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect(await server.api.users.list()).toMatchObject([{ role: "owner" }]);
    expect(visitors.map(({ jar }) => jar.received).join("")).toMatch(/HttpOnly; SameSite=Lax; Secure$/);
    await expect(account.signUp({ ...OWNER, code })).rejects.toMatchObject(refusal(403, "already has an owner"));
  });
});

describe("on a server with an owner", () => {
  const server = sharedServer();
  let owner;

  test("the first to sign up owns the default project, and nobody did before", async () => {
    owner = browser(server.url);
    await expect(owner.api.flows.list()).rejects.toMatchObject(refusal(401));
    await expect(owner.account.signUp({ ...OWNER, password: "short" })).rejects.toMatchObject(refusal(400, "least 8"));
    await owner.account.signUp({ ...OWNER, email: " Owner@Example.com " });
    expect(await owner.account.session()).toMatchObject({ user: { email }, projects: [{ id: "default" }] });
    expect((await owner.api.info()).actor.role).toBe("owner");
    expect(owner.jar.received).not.toContain("Secure");
  });

  test("signing out ends the session, and a new password ends the others", async () => {
    const other = browser(server.url);
    for (const wrong of [
      { email, password: "not the password" },
      { email: "nobody@example.com", password },
    ])
      await expect(other.account.signIn(wrong)).rejects.toMatchObject(refusal(401, "email or password is wrong"));
    await other.account.signIn({ email: "OWNER@example.com ", password });
    const { cookie } = other.jar;
    await other.account.signOut();
    await expect(browser(server.url).api.info()).rejects.toMatchObject(refusal(401));
    other.jar.cookie = cookie;
    await expect(other.api.info()).rejects.toMatchObject(refusal(401));

    await other.account.signIn({ email, password });
    const newPassword = "another password";
    await expect(owner.account.changePassword({ currentPassword: "x", newPassword })).rejects.toMatchObject(
      refusal(403, "current password"),
    );
    await owner.account.changePassword({ currentPassword: password, newPassword });
    await expect(other.api.info()).rejects.toMatchObject(refusal(401));
    await other.account.signIn({ email, password: newPassword });
    expect((await owner.api.info()).actor).toEqual((await other.api.info()).actor);
  });

  test("an invitation admits one person, new or known, to one project", async () => {
    const guest = browser(server.url);
    const account = { name: "Viewer", email: "viewer@example.com", password };
    const invitation = keyOf(await owner.api.invitations.create({ role: "viewer", email: "Viewer@example.com" }));
    expect(await guest.account.readInvitation(invitation)).toEqual({
      projectName: "Default",
      role: "viewer",
      email: account.email,
    });
    await expect(guest.account.signUp({ ...account, email: "else@example.com", invitation })).rejects.toMatchObject(
      refusal(403, "is for viewer@example.com"),
    );
    await guest.account.signUp({ ...account, invitation });
    await expect(guest.account.readInvitation(invitation)).rejects.toMatchObject(refusal(404, "has been used"));
    await expect(guest.api.projects.create("Mine")).rejects.toMatchObject(refusal(403));

    const { id } = await owner.api.projects.create("Second");
    await expect(guest.apiOf(id).flows.list()).rejects.toMatchObject(refusal(404));
    const [second, spare] = await Promise.all([1, 2].map(() => owner.apiOf(id).invitations.create({ role: "editor" })));
    await expect(guest.account.signUp({ ...account, invitation: keyOf(second) })).rejects.toMatchObject(
      refusal(409, "already has an account"),
    );
    expect(await guest.account.acceptInvitation(keyOf(second))).toEqual({ projectId: id });
    await expect(guest.account.acceptInvitation(keyOf(spare))).rejects.toMatchObject(refusal(409, "already in"));
    expect((await guest.api.projects.list()).map(({ role }) => role)).toEqual(["viewer", "editor"]);

    expect(await owner.apiOf(id).invitations.list()).toMatchObject([{ id: spare.id }]);
    await sql(server.dataDir, "UPDATE Invitation SET expiresAt = createdAt RETURNING id");
    await expect(guest.account.readInvitation(keyOf(spare))).rejects.toMatchObject(refusal(404, "expired"));
  });

  test("a project can be deleted once it has no flows, but never the default one", async () => {
    const { id } = await owner.api.projects.create("Brief");
    const api = owner.apiOf(id);
    const flow = await api.flows.create({ runnel: 1, steps: [{ key: "start", kind: "trigger" }] });
    await expect(api.projects.delete(id)).rejects.toMatchObject(refusal(409, "still has flows"));
    await api.flows.delete(flow.id);
    await api.projects.delete(id);
    await expect(api.info()).rejects.toMatchObject(refusal(404));
    await expect(owner.api.projects.delete("default")).rejects.toMatchObject(refusal(409, "default"));
  });

  const guess = async (visitor, times) => {
    // Refused for its invitation, which spares the test a slow hash.
    for (let count = 0; count < times; count++)
      await expect(visitor.account.signUp({ ...OWNER, invitation: "none" })).rejects.toMatchObject(refusal(404));
  };

  test("a stranger's guesses lock out only browsers that have never signed in to that account", async () => {
    const credentials = { email, password: "another password" };
    const [stranger, colleague, forger] = [1, 2, 3].map(() => browser(server.url));
    await colleague.account.signIn({ email: "viewer@example.com", password });
    forger.jar.known = `${owner.jar.known.split("=")[0]}=${colleague.jar.known.split("=")[1]}`;
    await owner.account.signOut();
    await guess(stranger, 10);
    for (const visitor of [stranger, colleague, forger])
      await expect(visitor.account.signIn(credentials)).rejects.toMatchObject(refusal(429));
    await owner.account.signIn(credentials);
    await guess(owner, 10);
    await expect(owner.account.signIn(credentials)).rejects.toMatchObject(refusal(429));
  });

  test("the operator's command resets a password beside the running server, and ends its sessions and lock-out", async () => {
    const reset = (address) => spawnRunnel(["reset-password", address], { RUNNEL_DATA_DIR: server.dataDir }).ended;
    expect(await reset("else@example.com")).toMatchObject({ code: 2, stderr: expect.stringContaining(email) });
    const { stdout } = await reset("Owner@example.com");
    await expect(owner.api.info()).rejects.toMatchObject(refusal(401));
    for (const visitor of [browser(server.url), owner])
      await visitor.account.signIn({ email, password: stdout.trim().split(" ").at(-1) });
    expect((await owner.api.info()).actor.role).toBe("owner");
  });

  test("after ten failures an account's sign-in is refused, with the time to wait", async () => {
    const body = JSON.stringify({ ...OWNER, email: "guessed@example.com", invitation: "none" });
    for (let count = 0; count < 10; count++) await fetch(`${server.url}/api/auth/sign-up`, { method: "POST", body });
    const response = await fetch(`${server.url}/api/auth/sign-in`, {
      method: "POST",
      body: JSON.stringify({ email: "guessed@example.com", password }),
    });
    expect([response.status, (await response.json()).error.code]).toEqual([429, "RATE_LIMITED"]);
    expect(Number(response.headers.get("retry-after"))).toBeGreaterThan(200);
  });

  test("a page of another origin cannot sign anyone out", async () => {
    const foreign = browser(server.url, { origin: "http://localhost:1" });
    foreign.jar.cookie = owner.jar.cookie;
    await expect(foreign.account.signOut()).rejects.toMatchObject(refusal(403));
  });
});

test("failures are counted by address too, believing only a local proxy, and successes are not", async () => {
  const limited = createAttempts();
  const attempt = (remoteAddress, forwarded, name, work = () => Promise.reject({ status: 401 })) =>
    limited({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } }, { account: name }, work).catch(
      ({ status }) => status,
    );
  for (let count = 0; count < 60; count++) expect(await attempt("::1", "b", "same", async () => 200)).toBe(200);
  for (let count = 0; count < 50; count++) {
    await attempt("::1", `${count}, a`, `near ${count}`);
    await attempt("8.8.8.8", `${count}`, `far ${count}`);
  }
  expect([await attempt("::1", "a", "x"), await attempt("::1", "b", "x"), await attempt("8.8.8.8", "c", "x")]).toEqual([
    429, 401, 429,
  ]);
});

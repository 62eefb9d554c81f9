import { PASSWORD_LENGTH } from "@/lib/sdk/account";
import { AccountForm, Entry } from "./account-form";
import { switchProject } from "./open-project";
import { account } from "./session";

const EmailEntry = ({ fixed, autoFocus }: { fixed?: string | null; autoFocus?: boolean }) => (
  <Entry
    label="Email"
    name="email"
    type="email"
    autoComplete="username"
    defaultValue={fixed ?? ""}
    readOnly={!!fixed}
    autoFocus={autoFocus}
  />
);

export const NewPasswordEntry = ({ label, name }: Record<"label" | "name", string>) => (
  <Entry
    label={label}
    name={name}
    type="password"
    autoComplete="new-password"
    minLength={PASSWORD_LENGTH.min}
    help={`At least ${PASSWORD_LENGTH.min} characters.`}
  />
);

export function SignInForm({ email, onDone }: { email?: string | null; onDone(): unknown }) {
  return (
    <AccountForm<"email" | "password">
      action="Sign in"
      onSubmit={(values) => account.signIn(values).then(() => onDone())}
    >
      <EmailEntry fixed={email} autoFocus={!email} />
      <Entry label="Password" name="password" type="password" autoComplete="current-password" autoFocus={!!email} />
    </AccountForm>
  );
}

interface SignUpFormProps {
  needsCode?: boolean;
  invitation?: string;
  email?: string | null;
}

export function SignUpForm({ needsCode, invitation, email }: SignUpFormProps) {
  return (
    <AccountForm<"name" | "email" | "password">
      action="Create account"
      onSubmit={async (values) => switchProject((await account.signUp({ ...values, invitation })).projectId)}
    >
      <Entry label="Name" name="name" autoComplete="name" autoFocus />
      <EmailEntry fixed={email} />
      <NewPasswordEntry label="Password" name="password" />
      {needsCode && (
        <Entry
          mono
          label="Sign-up code"
          name="code"
          placeholder="0000-0000-0000-0000"
          help="Others can reach this server, so it has printed a code in its log."
        />
      )}
    </AccountForm>
  );
}

import { Command, CommanderError, Option } from "commander";
import { RUN_MODES } from "@/lib/flow/record";
import { ApiError } from "@/lib/sdk/api-error";
import { VERSION } from "@/lib/server/base/installation";
import { StartupError } from "@/lib/server/base/startup-error";
import { EXIT, UsageError } from "./exit";
import type { ImportFlags } from "./import";
import type { PullFlags } from "./pull";
import type { PushFlags } from "./push";
import type { RetryFlags } from "./retry";
import type { RunFlags } from "./run";
import type { ServeFlags } from "./serve";
import type { ValidateFlags } from "./validate";

// Each command is imported when it is chosen, so none pays for another's packages.
const program = new Command("runnel")
  .description("Draw flows, write their code, and run them.")
  .version(VERSION)
  .showHelpAfterError("Add --help to see how it is used.")
  .exitOverride();

program
  .command("serve")
  .description("start the editor, the API and the triggers")
  .option("--dev", "rebuild the editor as its source changes")
  .option("--no-worker", "with PostgreSQL, leave all runs to other processes")
  .action(async (flags: ServeFlags) => (await import("./serve")).serve(flags));

program
  .command("worker")
  .description("carry out runs from the queue in PostgreSQL")
  .action(async () => (await import("./worker")).worker());

program
  .command("backup")
  .description("copy the database and its key, while the server runs or not")
  .argument("<folder>", "a new or empty folder")
  .action(async (folder: string) => (await import("./database")).backup(folder));

program
  .command("move-to-postgres")
  .description("copy the data folder's SQLite database into the empty one at DATABASE_URL")
  .action(async () => (await import("./database")).moveToPostgres());

program
  .command("run")
  .description("run a flow file, with no server, and print its output")
  .argument("<flow>", "the flow's JSON file")
  .addOption(
    new Option("--input <file>", "a JSON file that is the run's input, or - for standard input").conflicts("ctx"),
  )
  .option("--ctx <file>", "a JSON file that is the whole Input ctx, or - for standard input")
  .option("--sample", "start from the Input ctx that is saved in the flow")
  .option("--step <key>", "test this step")
  .addOption(
    new Option("--mode <mode>", "how to test it: after its ancestors (the default), or alone").choices(
      RUN_MODES.filter((mode) => mode !== "last-run"),
    ),
  )
  .option("--json", "print the whole run")
  .action(async (file: string, flags: RunFlags) => (await import("./run")).runFile(file, flags));

program
  .command("test")
  .description("run the tests in flow files, with no server and no side effects")
  .argument("<flows...>", "flow files, or folders of them")
  .option("--json", "print the results as JSON")
  .action(async (paths: string[], flags: { json?: boolean }) => (await import("./test")).testFiles(paths, flags));

program
  .command("doctor")
  .description("say which runtimes and walls work on this machine")
  .action(async () => (await import("./doctor")).doctor());

const agents = program
  .command("agents")
  .description("list the coding agents that containers can run")
  .action(async () => (await import("./agents")).showAgents());
agents
  .command("install")
  .description("install or update coding agents from their makers' npm packages")
  .argument("<agents...>", "opencode, pi, claude or codex, each with an optional @VERSION")
  .action(async (names: string[]) => (await import("./agents")).installAgents(names));
agents
  .command("remove")
  .description("remove coding agents")
  .argument("<agents...>")
  .action(async (names: string[]) => (await import("./agents")).removeAgents(names));

const SERVER_HELP = "the server's address (default: RUNNEL_URL, or else http://127.0.0.1:3000)";

program
  .command("validate")
  .description("check flow files, and run nothing")
  .argument("<flows...>", "flow files, or folders of them")
  .option("--server <url>", "have this server check them, against its project too")
  .option("--json", "print the findings as JSON")
  .action(async (paths: string[], flags: ValidateFlags) => (await import("./validate")).validate(paths, flags));

program
  .command("import")
  .description("convert n8n workflows to flow files, with no server")
  .argument("<exports...>", "n8n's JSON files, or folders of them")
  .option("--dir <folder>", "where the flow files go", "flows")
  .option("--time-zone <zone>", "that of the n8n server, for workflows that name none (default: America/New_York)")
  .option("--json", "print the reports as JSON")
  .action(async (paths: string[], flags: ImportFlags) => (await import("./import")).importFiles(paths, flags));

program
  .command("pull")
  .description("write a server's flows to files, with each script in its own")
  .argument("[flows...]", "names or ids (default: all of the project's)")
  .option("--dir <folder>", "where the files are kept", "flows")
  .option("--server <url>", SERVER_HELP)
  .option("--force", "replace files that have changes of their own")
  .action(async (wanted: string[], flags: PullFlags) => (await import("./pull")).pull(wanted, flags));

program
  .command("push")
  .description("save flow files on a server, as drafts")
  .argument("<flows...>", "flow files, or folders of them")
  .option("--publish", "publish them too")
  .option("--skip-tests", "with --publish, do not run their tests first")
  .option("--server <url>", SERVER_HELP)
  .option("--force", "replace drafts that have changed on the server")
  .action(async (paths: string[], flags: PushFlags) => (await import("./push")).push(paths, flags));

program
  .command("retry")
  .description("go on with a server's failed runs, from the steps that failed")
  .argument("[runs...]", "ids, in place of the filters")
  .option("--flow <id>", "the failed runs of this flow")
  .option("--search <text>", "those with these words in their input or error")
  .option("--since <time>", "those from this ISO date or time on")
  .option("--live", "use the live version, and not the one that failed")
  .option("--list", "only print their ids")
  .option("--server <url>", SERVER_HELP)
  .action(async (ids: string[], flags: RetryFlags) => (await import("./retry")).retry(ids, flags));

program
  .command("reset-password")
  .description("give an account a new password, print it, and sign the account out everywhere")
  .argument("<email>", "the account's address")
  .action(async (email: string) => (await import("./reset-password")).resetPassword(email));

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else if (error instanceof UsageError || error instanceof StartupError || error instanceof ApiError) {
    console.error(error.message);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  } else throw error;
}

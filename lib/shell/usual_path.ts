// Every module that a plain command needs, named in one short file for the reason given in `hooks/usual_path.ts`.
import "./bash/call.ts";
import "./bash/command.ts";
import "./bash/lists.ts";
import "./bash/plain.ts";
import "./bash/shell.ts";
import "./git/command_line.ts";
import "./git/program.ts";
import "./limits.ts";
import "./options.ts";
import "./programs/inputs.ts";
import "./programs/pagers.ts";
import "./recorder.ts";
import "./registry.ts";
import "./stream.ts";
import "./tree.ts";

export { actionsOf } from "./actions_of.ts";

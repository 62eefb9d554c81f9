import { Buffer, serveModule } from "../node/module";

export const open = serveModule("buffer", { Buffer, Blob, File, atob, btoa });

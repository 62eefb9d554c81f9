// The build points this package's imports of Node.js modules at ../node.
import jwt from "jsonwebtoken";
import { withDefault } from "../exports";

const main = withDefault({ ...jwt, decode: jwt.decode }, jwt);

export const open = () => main;

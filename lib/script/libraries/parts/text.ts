export { readText } from "../../values/response-text";

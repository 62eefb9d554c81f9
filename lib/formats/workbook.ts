// The entry of the `formats-workbook` bundle.
export { readWorkbook } from "./read-workbook";
export { writeWorkbook } from "./write-workbook";

// The form of a text that differs from run to run, such as `/orders?since={time}`. A literal `{` is written `{{`.
import { diffArrays } from "diff";

const CLOCK = String.raw`\d\d?(?::|%3A)\d\d(?:(?::|%3A)\d\d(?:\.\d+)?)?`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\d(?:(?:[T +]|%20)${CLOCK}(?:Z|(?:[+-]|%2B)\d\d(?::|%3A)?\d\d)?)?`;
const WORDED_TIME = String.raw`[A-Z][a-z]{2},? (?:\d\d [A-Z][a-z]{2}|[A-Z][a-z]{2} \d\d) \d{4} ${CLOCK}`;

/** From the narrowest. A hole takes only its own kind, so that text which is put beside it is still a change. */
const HOLES = {
  time: `${ISO_TIME}|${WORDED_TIME}|${CLOCK}`,
  uuid: String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`,
  milliseconds: String.raw`[12]\d{12}(?:\.\d+)?`,
  seconds: String.raw`[12]\d{9}(?:\.\d+)?`,
  number: String.raw`-?\d+(?:\.\d+)?(?:e-?\d+)?`,
  word: String.raw`[\p{L}\p{N}]+`,
  token: String.raw`[\p{L}\p{N}_+/=.%\-]+`,
  text: "[^]*",
};
type Hole = keyof typeof HOLES;

const WHOLE = new Map(Object.entries(HOLES).map(([hole, source]) => [hole, new RegExp(`^(?:${source})$`, "u")]));
const fits = (hole: string, text: string) => WHOLE.get(hole)?.test(text) ?? false;

/** A time or an id is one piece, or the parts of it that happened to agree would be taken for fixed. */
const PIECE = new RegExp(
  String.raw`${HOLES.uuid}|${HOLES.time}|\d+\.\d+(?:e-\d+)?(?![\p{L}\p{N}])|%[\dA-F]{2}|\p{L}+(?=[12]\d{12}\b)|${HOLES.word}|[^]`,
  "gu",
);
const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];
const literal = (text: string) => text.replaceAll("{", "{{");

/** Past this many differing pieces, two texts are not worth aligning. */
const MAX_EDITS = 2000;

function holeFor(samples: string[]): string {
  const hole = (Object.keys(HOLES) as Hole[]).find((one) => samples.every((sample) => fits(one, sample)));
  // Two long random tokens may both lack the signs that a third one has.
  const mayHoldSigns = hole === "word" && samples.every((one) => one.length >= 16 && /[A-Z]/.test(one));
  return `{${mayHoldSigns ? "token" : hole}}`;
}

type Stretch = { same: string } | { differing: [string, string] };

const isWordy = (piece = "") => /^[\p{L}\p{N}]/u.test(piece);

function align(one: string[], other: string[]): Stretch[] | undefined {
  const isAligned =
    one.length === other.length &&
    one.every((piece, at) => piece === other[at] || (isWordy(piece) && isWordy(other[at])));
  if (isAligned)
    return one.map((piece, at) => (piece === other[at] ? { same: piece } : { differing: [piece, other[at] ?? ""] }));
  return diffArrays(one, other, { maxEditLength: MAX_EDITS })?.map(({ added, removed, value }): Stretch => {
    const text = value.join("");
    return added || removed ? { differing: added ? ["", text] : [text, ""] } : { same: text };
  });
}

/** What the two have in common, with a hole wherever they differ. `undefined` if they have too little. */
export function shapeOf(one: string, other: string): string | undefined {
  if (fits("number", one) && fits("number", other)) return holeFor([one, other]);
  const stretches = align(piecesOf(one), piecesOf(other));
  if (!stretches) return undefined;
  let shape = "";
  let open: [string, string] | undefined;
  for (const [at, stretch] of stretches.entries()) {
    const next = stretches[at + 1];
    // A sign between two parts that vary is as likely a part of one random token.
    const isInside = open && "same" in stretch && /^[-_+/]$/.test(stretch.same) && next && "differing" in next;
    if ("same" in stretch && !isInside) {
      shape += (open ? holeFor(open) : "") + literal(stretch.same);
      open = undefined;
    } else {
      const [left, right] = "same" in stretch ? [stretch.same, stretch.same] : stretch.differing;
      open = [(open?.[0] ?? "") + left, (open?.[1] ?? "") + right];
    }
  }
  return shape + (open ? holeFor(open) : "");
}

const MARK = new RegExp(String.raw`\{\{|\{(${Object.keys(HOLES).join("|")})\}`, "g");

function partsOf(shape: string): { holes: Hole[]; literals: string[] } {
  const [holes, literals]: [Hole[], string[]] = [[], [""]];
  let from = 0;
  for (const { 0: mark, 1: hole, index } of shape.matchAll(MARK)) {
    literals.push(`${literals.pop()}${shape.slice(from, index)}${hole ? "" : "{"}`);
    if (hole) {
      holes.push(hole as Hole);
      literals.push("");
    }
    from = index + mark.length;
  }
  literals.push(`${literals.pop()}${shape.slice(from)}`);
  return { holes, literals };
}

const AHEAD = new Map(Object.entries(HOLES).map(([hole, source]) => [hole, new RegExp(source, "uy")]));

/** It never goes back, since a shape comes from a flow's file and must not be able to stall the server. */
export function hasShape(text: string, shape: string): boolean {
  const { holes, literals } = partsOf(shape);
  const [first = "", ...rest] = literals;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const [index, hole] of holes.entries()) {
    const after = rest[index] ?? "";
    const ahead = AHEAD.get(hole) as RegExp;
    ahead.lastIndex = at;
    const longest = hole === "text" || hole === "token" ? undefined : at + (ahead.exec(text)?.[0].length ?? 0);
    let end = longest !== undefined && text.startsWith(after, longest) ? longest : text.indexOf(after, at);
    if (index === holes.length - 1) end = text.endsWith(after) ? text.length - after.length : -1;
    if (end < at || !fits(hole, text.slice(at, end))) return false;
    at = end + after.length;
  }
  return at === text.length;
}

const CLOCK_HOLES: Hole[] = ["time", "milliseconds", "seconds"];

/** The shape of a text that was edited around its times, which two runs in one second would not show to vary. */
export function reshape(text: string, old: string): string | undefined {
  const holes = CLOCK_HOLES.filter((hole) => partsOf(old).holes.includes(hole));
  const shape = piecesOf(text)
    .map((piece) => [holes.find((hole) => fits(hole, piece)), piece] as const)
    .map(([hole, piece]) => (hole ? `{${hole}}` : literal(piece)))
    .join("");
  return shape === literal(text) ? undefined : shape;
}

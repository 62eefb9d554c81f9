import { lexer, type MarkedToken, type Token } from "marked";
import { Fragment, memo, type ReactNode } from "react";

const drawAll = (tokens: Token[]): ReactNode =>
  tokens.map((token, at) => <Fragment key={at}>{draw(token as MarkedToken)}</Fragment>);

/** HTML stays text, and an image is not fetched. */
function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
      return <div className="h-2" />;
    case "heading":
      return <p className="text-sm font-semibold">{drawAll(token.tokens)}</p>;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.raw;
    case "strong":
      return <strong className="font-semibold">{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "blockquote":
      return <blockquote className="border-l-2 border-warning/40 pl-2">{drawAll(token.tokens)}</blockquote>;
    case "hr":
      return <hr className="my-1 border-warning/40" />;
    case "table":
      return (
        <table className="wrap-normal">
          <tbody>
            {[token.header, ...token.rows].map((cells, row) => (
              <tr key={row} className="first:font-semibold">
                {cells.map(({ tokens }, at) => (
                  <td key={at} className="pr-3 align-top">
                    {drawAll(tokens)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
    case "code":
      return <pre className="font-mono whitespace-pre-wrap">{token.text}</pre>;
    case "codespan":
      return <code className="font-mono">{token.text}</code>;
    case "escape":
    case "image":
      return token.text;
    case "list":
      return (
        <ul className={`pl-4 ${token.ordered ? "list-decimal" : "list-disc"}`}>
          {token.items.map((item, at) => (
            <li key={at} value={Number(token.start) + at}>
              {drawAll(item.tokens)}
            </li>
          ))}
        </ul>
      );
    case "link":
      if (!/^https?:\/\//i.test(token.href)) return token.raw;
      return (
        <a href={token.href} target="_blank" rel="noreferrer" className="nodrag underline">
          {drawAll(token.tokens)}
        </a>
      );
    default:
      return token.raw;
  }
}

export const NoteText = memo(function NoteText({ text }: { text: string }) {
  return drawAll(lexer(text));
});

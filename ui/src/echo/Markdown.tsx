// Draws Markdown from the parser's tokens, so that no string ever becomes HTML. Pages can steer what Echo writes.
import { ExternalLink } from "lucide";
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { Notice } from "../parts/controls";
import { FormDialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { openDialog } from "../state/overlays";
import { t } from "../words/words";
import "./markdown.css";

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });

type DrawText = (text: string) => ComponentChildren;

/** `drawText` draws the words outside links and blocks of code. */
export const Markdown = ({ text, drawText }: { text: string; drawText: DrawText }) => (
  <div class="markdown">{draw(parser.parse(text, {}).values(), drawText)}</div>
);

/** Takes tokens up to the one that closes the present element. */
function draw(tokens: Iterator<Token>, drawText: DrawText): ComponentChildren[] {
  const drawn: ComponentChildren[] = [];
  for (let { value: token } = tokens.next(); token && token.nesting >= 0; token = tokens.next().value)
    drawn.push(token.nesting ? element(token, tokens, drawText) : leaf(token, drawText));
  return drawn;
}

function element(token: Token, rest: Iterator<Token>, drawText: DrawText) {
  if (token.type === "link_open") return <Link url={String(token.attrGet("href"))}>{draw(rest, String)}</Link>;
  const children = draw(rest, drawText);
  if (token.tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  return token.hidden ? children : h(token.tag, null, children);
}

function leaf(token: Token, drawText: DrawText) {
  switch (token.type) {
    case "inline":
      return draw((token.children ?? []).values(), drawText);
    case "image": // loading it would tell its server whatever its address holds
      return <Link url={String(token.attrGet("src"))}>{token.content || t("Image")}</Link>;
    case "code_inline":
      return <code>{drawText(token.content)}</code>;
    case "fence":
    case "code_block":
      return <pre>{token.content}</pre>;
    case "softbreak":
    case "hardbreak":
    case "hr":
      return h(token.tag, null);
    default:
      return drawText(token.content);
  }
}

function Link({ url, children }: { url: string; children: ComponentChildren }) {
  const target = URL.parse(url);
  if (!target || !/^https?:$/.test(target.protocol)) return <>{children}</>;
  return (
    <button
      type="button"
      class="outside"
      title={target.href}
      onClick={() => openDialog(<LinkDialog target={target} />)}
    >
      {children} <Icon of={ExternalLink} size={12} />
    </button>
  );
}

/** An address can carry findings out, and a link's words can hide it, so the person sees all of it first. */
function LinkDialog({ target }: { target: URL }) {
  return (
    <FormDialog
      title={t("Open {host}?", { host: target.host })}
      action={t("Open in my browser")}
      onSubmit={() => window.open(target.href, "_blank", "noopener,noreferrer")}
    >
      <code class="value">{target.href}</code>
      <Notice tone="warning">
        {t(
          "Echo wrote this address, and a page that it read may have told it to. The site will see all of it, and your own browser does not use this program's proxy.",
        )}
      </Notice>
    </FormDialog>
  );
}

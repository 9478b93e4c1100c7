import { useEffect, useState } from "preact/hooks";
import { address, call } from "../api/client";
import type { Json } from "../api/types";
import { Notice, Spinner } from "../parts/controls";
import { useLoaded } from "../parts/hooks";
import { t } from "../words/words";
import { PageReplica } from "./PageReplica";

interface Props {
  dom: string;
  network?: string | null;
  locator?: string;
  value?: Json;
  /** `marked` is false when the value is in no part of the page that is displayed. */
  onBuilt?: (replica: PageReplica, marked: boolean) => void;
}

/** Give it a `key`, so that another page gets another frame. */
export function SavedPage({ onBuilt, ...given }: Props) {
  const { value, error } = useLoaded(() => call("show_page", given), []);
  const [page, setPage] = useState<Document | null>(null);
  const [state, setState] = useState<"building" | "shown" | "unmarked">("building");
  useEffect(() => {
    if (!page || !value) return;
    const replica = new PageReplica(page, value.pieces);
    replica.outline("cited", value.marked, "#f5a800");
    const marked = replica.scrollTo(value.marked) || given.value == null;
    setState(marked ? "shown" : "unmarked");
    // Keys pressed inside the frame do not reach the dialog.
    const frame = page.defaultView?.frameElement;
    page.addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && frame?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })),
    );
    onBuilt?.(replica, marked);
  }, [page, value]);
  return (
    <div class="saved-page">
      <Notice tone="error">{error}</Notice>
      {state === "unmarked" && <Notice>{t("This value is not in a visible part of the page.")}</Notice>}
      {state === "building" && !error && <Spinner />}
      <iframe
        title={t("Saved page")}
        sandbox="allow-same-origin"
        src={address("frame")}
        onLoad={(event) => setPage(event.currentTarget.contentDocument)}
      />
    </div>
  );
}

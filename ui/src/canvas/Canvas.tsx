import { ImageDown, Maximize, Minus, Orbit, Plus } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../parts/controls";
import { inView, linkingFrom, nodes, projectSize, selected } from "../state/graph";
import { view } from "../state/overlays";
import { count, t } from "../words/words";
import { Board, board } from "./Board";
import { askToArrange, savePicture } from "./commands";
import { listen, step } from "./gestures";

export function Canvas() {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!container.current) return;
    const made = new Board(container.current);
    const stop = listen(made);
    board.value = made;
    return () => {
      stop();
      made.destroy();
    };
  }, []);
  const camera = board.value?.camera;
  return (
    <div class="canvas-area" inert={view.value !== "graph" || !nodes.value.size}>
      <div
        ref={container}
        class="canvas"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move the selection
        tabIndex={0}
        aria-label={t("The graph. Arrow keys move between nodes, and Enter opens the menu.")}
        onKeyDown={(event) => board.value && step(board.value, event)}
        onContextMenu={(event) => event.preventDefault()}
      />
      <span class="unseen" aria-live="polite">
        {selected.value.at(-1)?.label}
      </span>
      {linkingFrom.value && (
        <div class="canvas-hint">{t("Click the node to link to, or use the arrows and Enter. Esc cancels.")}</div>
      )}
      <div class="canvas-count">
        {count(inView.value.length, "{n} node in view", "{n} nodes in view")}
        {projectSize.value !== null &&
          ` · ${t("about {n} in the project; search or expand for more", { n: projectSize.value })}`}
      </div>
      <div class="canvas-tools">
        <Button icon={Plus} label={t("Zoom in")} look="quiet" onClick={() => camera?.zoomBy(1.4)} />
        <Button icon={Minus} label={t("Zoom out")} look="quiet" onClick={() => camera?.zoomBy(1 / 1.4)} />
        <Button icon={Maximize} label={t("Fit the graph")} look="quiet" onClick={() => camera?.fit()} />
        <Button icon={Orbit} label={t("Arrange again")} look="quiet" onClick={askToArrange} />
        <Button icon={ImageDown} label={t("Save as PNG")} look="quiet" onClick={savePicture} />
      </div>
    </div>
  );
}

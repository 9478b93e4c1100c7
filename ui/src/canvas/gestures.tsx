// What the mouse and the arrow keys do on the canvas.
import { effect } from "@preact/signals";
import type { EventObject, NodeSingular } from "cytoscape";
import { LinkDialog } from "../details/editDialogs";
import { CanvasMenu, LinkMenu, NodeMenu } from "../running/menus";
import { expand, linkingFrom, select, selection, unfolded } from "../state/graph";
import { menu, openDialog, showError } from "../state/overlays";
import type { Board } from "./Board";
import { picture } from "./picture";
import { centreOf, type Point } from "./seeding";

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const shapeOf = (node: NodeSingular) => picture.value.shapes.get(node.id());
const membersOf = (node: NodeSingular) => shapeOf(node)?.members.map(({ id }) => id) ?? [];

export function unfold(group: string) {
  unfolded.value = unfolded.value.union(new Set([group]));
}

export function listen(board: Board): () => void {
  const { cy } = board;
  const onceForAll = (work: () => void) => {
    let waiting = false;
    return () => {
      if (waiting || board.mirroring) return;
      waiting = true;
      queueMicrotask(() => {
        waiting = false;
        work();
      });
    };
  };
  cy.on(
    "select unselect",
    onceForAll(() => {
      const now = new Set(cy.nodes(":selected").toArray().flatMap(membersOf));
      const link: string | undefined = cy.edges(":selected").first().data("link");
      const inOrder = new Set([...selection.value.filter((id) => now.has(id)), ...now]);
      select([...inOrder], !now.size && link?.startsWith("l") ? link : null);
    }),
  );
  cy.on("dragfreeon", "node", ({ target }: EventObject) => {
    const moved = target.selected() ? cy.nodes(":selected") : target;
    board.move(new Map(moved.map((node: NodeSingular) => [node.id(), node.position()])));
  });
  // Cytoscape takes any two quick clicks for a double one, even on two nodes.
  let pressed: unknown[] = [];
  cy.on("tapstart", ({ target }) => {
    pressed = [pressed.at(-1), target];
  });
  cy.on("dbltap", "node", ({ target, originalEvent }: EventObject) => {
    if (pressed[0] !== target || originalEvent.shiftKey) return;
    if (shapeOf(target)?.isGroup) unfold(target.id());
    else expand([target.id()]).catch(showError);
  });
  cy.on("cxttap", (event) => showMenu(board, event));
  cy.on("tapstart", () => cy.container()?.focus({ focusVisible: false }));
  cy.on("mouseover mouseout", "node", ({ type, target }: EventObject) => {
    cy.container()?.setAttribute("title", type === "mouseover" ? (shapeOf(target)?.label ?? "") : "");
  });
  return drawLinks(board);
}

function showMenu({ cy }: Board, { target, originalEvent }: EventObject) {
  let content = <CanvasMenu />;
  if (target !== cy && target.isNode()) {
    if (!target.selected()) select(membersOf(target));
    content = <NodeMenu />;
  } else if (target !== cy && target.data("link").startsWith("l")) {
    select([], target.data("link"));
    content = <LinkMenu />;
  }
  menu.value = { x: originalEvent.clientX, y: originalEvent.clientY, content };
}

function drawLinks({ cy }: Board): () => void {
  cy.on("mousemove", ({ position }) => linkingFrom.value && cy.getElementById("pointer").position(position));
  cy.on("tap", ({ target }: EventObject) => {
    const source = linkingFrom.value;
    linkingFrom.value = null;
    if (source && target !== cy && shapeOf(target)?.isGroup === false && target.id() !== source) {
      openDialog(<LinkDialog ends={[source, target.id()]} />);
    }
  });
  return effect(() => {
    const source = cy.getElementById(linkingFrom.value ?? "");
    cy.remove(".drawing");
    if (source.empty()) return;
    cy.add([
      {
        data: { id: "pointer", label: "" },
        position: { x: source.position().x + 60, y: source.position().y },
        classes: "drawing",
      },
      { data: { source: source.id(), target: "pointer", label: "" }, classes: "drawing" },
    ]);
  });
}

/** Selects the nearest node in the arrow's direction; with Shift, as well as the others. */
export function step(board: Board, event: KeyboardEvent) {
  const direction = DIRECTIONS[event.key];
  if (!direction) return;
  event.preventDefault();
  const all = board.cy.nodes().not(".drawing").nodes();
  const current = board.holding(selection.value.slice(-1));
  const from = centreOf((current.empty() ? all : current).map((node) => node.position()));
  const effort = (node: NodeSingular) => {
    const [x, y] = [node.position().x - from.x, node.position().y - from.y];
    const [along, aside] = [x * direction.x + y * direction.y, Math.abs(x * direction.y + y * direction.x)];
    return current.empty() ? Math.hypot(x, y) : along > 0 ? along + 2 * aside : Infinity;
  };
  const { ele: next, value } = all.min(effort);
  if (!next?.isNode() || value === Infinity) return;
  const members = membersOf(next);
  select([...(event.shiftKey ? selection.value.filter((id) => !members.includes(id)) : []), ...members]);
  board.camera.show(board.holding(members));
}

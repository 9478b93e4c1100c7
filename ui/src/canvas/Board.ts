// Keeps Cytoscape in step with the picture and the selection, and remembers where everything is.
import { effect, signal, untracked } from "@preact/signals";
import cytoscape, { type Core, type ElementDefinition, type NodeCollection } from "cytoscape";
import { call } from "../api/client";
import { nodesToFit, nodeToCentre, selectedLink, selection } from "../state/graph";
import { record } from "../state/history";
import { showError } from "../state/overlays";
import { language } from "../state/preferences";
import { plainName } from "../words/names";
import { t } from "../words/words";
import { Camera } from "./Camera";
import { showDetail, showDetailAfterMoves } from "./detail";
import { layOut } from "./layout";
import { picture, type Shape } from "./picture";
import type { Places } from "./seeding";
import { stylesheet } from "./style";

const LABEL_CHARS = 32;

export const board = signal<Board | null>(null);

export class Board {
  readonly cy: Core;
  readonly camera: Camera;
  /** True while the board itself changes what Cytoscape has selected. */
  mirroring = false;
  private readonly places: Places = new Map();

  private readonly stops: (() => void)[];

  constructor(container: HTMLElement) {
    this.cy = cytoscape({ container, minZoom: 0.02, maxZoom: 3, boxSelectionEnabled: true });
    this.camera = new Camera(this.cy);
    showDetailAfterMoves(this.cy);
    this.stops = [
      effect(() => void this.cy.style(stylesheet())),
      effect(() => {
        picture.value;
        language.value;
        untracked(() => this.draw());
      }),
      effect(() => this.mirrorSelection()),
      effect(() => {
        const ids = nodesToFit.value;
        untracked(() => this.camera.show(this.holding(ids)));
      }),
      effect(() => {
        const wanted = nodeToCentre.value;
        if (wanted) untracked(() => this.camera.centre(this.holding([wanted.id])));
      }),
    ];
  }

  destroy() {
    for (const stop of this.stops) stop();
    this.cy.destroy();
  }

  /** The shapes that stand for these nodes. */
  holding(ids: string[]): NodeCollection {
    const [wanted, { shapes }] = [new Set(ids), picture.value];
    return this.cy.nodes().filter((node) => !!shapes.get(node.id())?.members.some(({ id }) => wanted.has(id)));
  }

  /** A move that the person made, which Ctrl+Z takes back. */
  move(places: Places) {
    const before: Places = new Map([...this.places].filter(([id]) => places.has(id)));
    const label = picture.peek().shapes.get([...before.keys()][0] ?? "")?.label ?? "";
    this.put(places);
    record({
      describe: () =>
        before.size === 1 ? t("move “{name}”", { name: short(label) }) : t("move {n} nodes", { n: before.size }),
      undo: () => this.put(before),
      redo: () => this.put(places),
    });
  }

  private put(places: Places) {
    this.cy.nodes().positions((node) => places.get(node.id()) ?? node.position());
    this.remember(places);
  }

  private remember(places: Places) {
    const positions: Record<string, [number, number]> = {};
    for (const [id, { x, y }] of places) {
      this.places.set(id, { x, y });
      const first = picture.peek().shapes.get(id)?.members[0];
      if (first) positions[first.id] = [x, y];
    }
    if (places.size) call("place_nodes", { positions }).catch(showError);
  }

  arrange() {
    const { shapes, lines } = picture.value;
    this.move(layOut([...shapes.keys()], lines, new Map()));
    this.camera.fit();
  }

  private draw() {
    const { cy } = this;
    const { shapes, lines } = picture.value;
    const wasEmpty = cy.nodes().empty();
    this.findPlaces();
    // A merge gives a link other ends, and Cytoscape cannot change those.
    const edges = new Map(lines.map((line) => [`${line.id} ${line.source} ${line.target}`, line]));
    const added: ElementDefinition[] = [];
    if (wasEmpty) this.camera.open([...shapes.keys()].flatMap((id) => this.places.get(id) ?? []));

    this.mirroring = true;
    cy.batch(() => {
      cy.remove(
        cy
          .elements()
          .not(".drawing")
          .filter((each) => !shapes.has(each.id()) && !edges.has(each.id())),
      );
      for (const shape of shapes.values()) {
        const [data, held, at] = [dataOf(shape), cy.getElementById(shape.id), this.places.get(shape.id)];
        if (held.empty()) added.push({ data, position: at && { ...at } });
        else if (Object.entries(data).some(([name, value]) => held.data(name) !== value)) held.data(data);
      }
      for (const [id, { source, target, relation, id: link }] of edges) {
        const [held, label] = [cy.getElementById(id), short(plainName(relation))];
        if (held.empty()) added.push({ data: { id, link, source, target, label } });
        else if (held.data("label") !== label) held.data({ label });
      }
      cy.add(added);
    });
    showDetail(cy);
    this.mirroring = false;
    if (added.length && !wasEmpty) this.camera.follow();
  }

  private findPlaces() {
    const { shapes, lines } = picture.value;
    const placed: Places = new Map();
    for (const { id, members } of shapes.values()) {
      const { x = null, y = null } = members[0] ?? {};
      const at = this.places.get(id) ?? (x === null || y === null ? null : { x, y });
      if (at) placed.set(id, at);
    }
    for (const [id, at] of placed) this.places.set(id, at);
    const wanted = [...shapes.keys()].filter((id) => !placed.has(id));
    if (wanted.length) this.remember(layOut(wanted, lines, placed));
  }

  private mirrorSelection() {
    const { cy } = this;
    const [nodes, link] = [this.holding(selection.value), selectedLink.value];
    const wanted = link ? nodes.union(cy.edges().filter((edge) => edge.data("link") === link)) : nodes;
    this.mirroring = true;
    cy.batch(() => {
      cy.elements(":selected").not(wanted).unselect();
      wanted.select();
      cy.edges(".between").removeClass("between");
      nodes.edgesWith(nodes).addClass("between");
    });
    this.mirroring = false;
  }
}

function dataOf({ id, type, label, isGroup, hasMore }: Shape) {
  return { id, type, isGroup, hasMore, label: broken(short(label)) };
}

/** Cytoscape wraps only at spaces, which an address lacks. */
const broken = (label: string) =>
  label.length > 18 ? label.replace(/^([^\s@/…]{3,}[@/…])(\S{4,})$/, "$1\n$2") : label;

/** An address keeps its end, which is what tells it from its neighbours. */
function short(label: string): string {
  const letters = [...label.replace(/^https?:\/\/(www\.)?/, "")];
  if (letters.length <= LABEL_CHARS) return letters.join("");
  const tail = /^https?:/.test(label) ? 15 : 0;
  return [...letters.slice(0, LABEL_CHARS - 1 - tail), "…", ...letters.slice(letters.length - tail)].join("");
}

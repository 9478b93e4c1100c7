// The canvas's pan and zoom. The camera keeps the whole graph in view until the person moves it themselves.
import type { BoundingBox12, Core, NodeCollection } from "cytoscape";
import type { Point } from "./seeding";

const MARGIN = { x: 70, top: 44, bottom: 104 }; // below are a node's label and the tools
const CLOSEST_FIT = 0.9;
const READABLE = 0.5;

export class Camera {
  private following = true;
  private size = "";

  constructor(private readonly cy: Core) {
    cy.on("resize", () => this.resized());
    cy.on("dragpan scrollzoom pinchzoom drag", () => {
      this.following = false;
    });
  }

  open(points: Point[]) {
    this.following = true;
    if (points.length) this.cy.viewport(this.framing(around(points)));
  }

  fit() {
    this.following = true;
    this.frame(this.cy.nodes());
  }

  follow() {
    if (this.following && !this.sees(this.cy.nodes())) this.frame(this.cy.nodes());
  }

  show(nodes: NodeCollection) {
    if (nodes.empty() || (this.sees(nodes) && this.cy.zoom() >= READABLE)) return;
    if (this.following && this.framing(boxOf(this.cy.nodes())).zoom >= READABLE) return this.fit();
    this.centre(nodes);
  }

  centre(nodes: NodeCollection) {
    if (nodes.empty()) return;
    this.following = false;
    this.frame(nodes, Math.max(this.cy.zoom(), 0.75));
  }

  zoomBy(factor: number) {
    const { cy } = this;
    this.following = false;
    cy.stop(true).zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  /** Cytoscape also reports a resize when only an attribute of its container has changed. */
  private resized() {
    const size = `${this.cy.width()}×${this.cy.height()}`;
    if (this.following && size !== this.size) this.fit();
    this.size = size;
  }

  private sees(nodes: NodeCollection): boolean {
    const [seen, box] = [this.cy.extent(), boxOf(nodes)];
    return box.x1 - 60 > seen.x1 && box.x2 + 60 < seen.x2 && box.y1 - 40 > seen.y1 && box.y2 + 50 < seen.y2;
  }

  private frame(nodes: NodeCollection, closest = CLOSEST_FIT) {
    if (nodes.empty()) return;
    const viewport = this.framing(boxOf(nodes), closest);
    const still = this.cy.nodes().length > 400 || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (still) this.cy.stop(true).viewport(viewport);
    else this.cy.stop(true).animate(viewport, { duration: 350, easing: "ease-in-out" });
  }

  private framing({ x1, x2, y1, y2 }: BoundingBox12, closest = CLOSEST_FIT) {
    const [width, height] = [this.cy.width(), this.cy.height()];
    const { top, bottom } = MARGIN;
    const fitting = Math.min((width - 2 * MARGIN.x) / (x2 - x1 + 1), (height - top - bottom) / (y2 - y1 + 1));
    const zoom = Math.max(this.cy.minZoom(), Math.min(closest, fitting));
    return { zoom, pan: { x: (width - zoom * (x1 + x2)) / 2, y: (height + top - bottom - zoom * (y1 + y2)) / 2 } };
  }
}

const boxOf = (nodes: NodeCollection) => around(nodes.map((node) => node.position()));

function around(points: Point[]): BoundingBox12 {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  return { x1: Math.min(...xs), x2: Math.max(...xs), y1: Math.min(...ys), y2: Math.max(...ys) };
}

// Builds a saved page inside the sandboxed frame, one element at a time, so that no parser can rearrange it.

import type { Result } from "../api/types";

type Piece = Result<"show_page">["pieces"][number];

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";

export class PageReplica {
  private readonly elements = new Map<number, Element | ShadowRoot>();
  private readonly numbers = new WeakMap<EventTarget, number>();
  private readonly parents = new Map<number, number>();
  private readonly outlined = new Map<string, Map<HTMLElement, string>>();

  constructor(
    readonly page: Document,
    pieces: Piece[],
  ) {
    for (const piece of pieces) this.add(piece);
    const root = this.elements.get(0);
    if (root) page.replaceChild(root, page.documentElement);
    // Links lead nowhere, and a page that locked its own scrolling can be scrolled again.
    page.addEventListener(
      "click",
      (event) => (event.target as Element).closest?.("a, input, label") && event.preventDefault(),
    );
    page.documentElement.style.setProperty("overflow", "auto", "important");
  }

  /** The number of the element that an event happened on, through shadow roots. */
  numberAt(event: Event): number | undefined {
    return event
      .composedPath()
      .map((each) => this.numbers.get(each))
      .find((number) => number !== undefined);
  }

  /**
   * Which of an element's own texts is nearest to a click, or holds some words: the number of the child that the text
   * follows, or the element's own number for the text that opens it.
   */
  textIn(number: number, at: MouseEvent | string): number {
    const distance = (text: Text) => {
      if (typeof at === "string") return text.data.toLowerCase().includes(at.trim().toLowerCase()) ? 0 : 1;
      const range = this.page.createRange();
      range.selectNodeContents(text);
      // The line of the click counts for more than the place along it.
      const away = ({ left, right, top, bottom }: DOMRect) =>
        Math.max(left - at.clientX, at.clientX - right, 0) + 1000 * Math.max(top - at.clientY, at.clientY - bottom, 0);
      return Math.min(...[...range.getClientRects()].map(away), Number.MAX_VALUE);
    };
    const texts = [...(this.element(number)?.childNodes ?? [])].filter(
      (each): each is Text => each.nodeType === Node.TEXT_NODE && !!each.textContent?.trim(),
    );
    const [nearest] = texts.sort((one, other) => distance(one) - distance(other));
    return (nearest?.previousElementSibling && this.numbers.get(nearest.previousElementSibling)) ?? number;
  }

  parentOf(number: number): number | undefined {
    const parent = this.parents.get(number) ?? -1;
    if (parent <= 0) return undefined;
    return this.element(parent) ? parent : this.parentOf(parent);
  }

  /** The innermost shown elements whose text has these words, in page order. */
  containing(words: string): number[] {
    const wanted = words.trim().toLowerCase();
    const holding = [...this.elements.keys()].filter((number) => {
      const element = this.element(number);
      return (
        element?.textContent?.replace(/\s+/g, " ").toLowerCase().includes(wanted) && element.getClientRects().length
      );
    });
    const outer = new Set(holding.map((number) => this.parents.get(number)));
    return holding.filter((number) => !outer.has(number));
  }

  /** Replaces the outlines of this layer. */
  outline(layer: string, numbers: number[], colour: string) {
    const shadow = `0 0 0 2px ${colour}, inset 0 0 0 200vmax color-mix(in srgb, ${colour} 18%, transparent)`;
    const before = this.outlined.get(layer) ?? new Map();
    const now = new Map(numbers.flatMap((number) => this.element(number) ?? []).map((element) => [element, shadow]));
    this.outlined.set(layer, now);
    for (const element of [...before.keys(), ...now.keys()]) {
      const shown = [...this.outlined.values()].map((each) => each.get(element)).findLast(Boolean);
      element.style.setProperty("box-shadow", shown ?? "", "important");
      element.toggleAttribute(`data-gx-${layer}`, now.has(element));
    }
  }

  /** False when none of them was on show in the page. */
  scrollTo(numbers: number[]): boolean {
    const shown = numbers.map((number) => this.element(number)).find((element) => element?.getClientRects().length);
    shown?.scrollIntoView({ block: "center", behavior: "instant" });
    return !!shown;
  }

  private element(number: number): HTMLElement | undefined {
    const held = this.elements.get(number);
    return held && "style" in held ? (held as HTMLElement) : undefined;
  }

  private add([parent, number, tag, attributes, text]: Piece) {
    const holder = this.elements.get(parent);
    if (tag === "#text") return holder?.append(text);
    const made = tag === "#shadow" ? this.shadowOf(holder) : this.create(tag, attributes, holder);
    // A frame's styles stay within it.
    const inside = tag === "gx-frame" ? (made as Element).attachShadow({ mode: "open" }) : made;
    if (text) inside.append(text);
    if (tag !== "#shadow") this.numbers.set(made, number);
    if (tag !== "#shadow" || "style" in made) holder?.append(made);
    this.elements.set(number, inside);
    this.parents.set(number, parent);
  }

  private create(tag: string, attributes: Record<string, string>, holder?: Element | ShadowRoot): Element {
    const inDrawing = holder && "namespaceURI" in holder && holder.namespaceURI === SVG;
    const element = this.page.createElementNS(tag === "svg" || inDrawing ? SVG : HTML, tag);
    if (tag === "gx-frame") element.setAttribute("style", "display:block;border:1px dashed #999;contain:paint");
    for (const [name, value] of Object.entries(attributes)) {
      if (/^[\w-]+$/.test(name)) element.setAttribute(name === "viewbox" ? "viewBox" : name, value);
    }
    return element;
  }

  private shadowOf(host?: Element | ShadowRoot): Element | ShadowRoot {
    try {
      return (host as Element).attachShadow({ mode: "open" });
    } catch {
      return this.page.createElement("div"); // not every element can have a shadow root
    }
  }
}

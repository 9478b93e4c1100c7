import type { IconNode } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { menu, showError } from "../state/overlays";
import { Icon } from "./Icon";

const close = () => {
  menu.value = null;
};

/** The open menu, if there is one. */
export function Menu() {
  const open = menu.value;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [box, opener] = [element.current, document.activeElement];
    if (!open || !box) return;
    const place = () => {
      box.style.left = `${Math.max(8, Math.min(open.x, innerWidth - box.offsetWidth - 8))}px`;
      box.style.top = `${Math.max(8, Math.min(open.y, innerHeight - box.offsetHeight - 8))}px`;
    };
    place();
    const resizing = new ResizeObserver(place); // its items can arrive after it has opened
    resizing.observe(box);
    box.focus();
    const closeOutside = (event: Event) => box.contains(event.target as Node) || close();
    addEventListener("pointerdown", closeOutside, true);
    return () => {
      resizing.disconnect();
      removeEventListener("pointerdown", closeOutside, true);
      if (opener instanceof HTMLElement && !document.querySelector("dialog")) opener.focus();
    };
  }, [open]);

  function move(event: KeyboardEvent) {
    event.stopPropagation();
    const items = [...(element.current?.querySelectorAll("button") ?? [])];
    const at = items.indexOf(document.activeElement as HTMLButtonElement);
    const to = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) items.at(to % items.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  }

  return (
    open && (
      <div
        ref={element}
        class="menu"
        role="menu"
        tabIndex={-1}
        onKeyDown={move}
        onContextMenu={(event) => event.preventDefault()}
      >
        {open.content}
      </div>
    )
  );
}

interface ItemProps {
  icon?: IconNode;
  aside?: ComponentChildren;
  title?: string;
  onClick: () => unknown;
  children: ComponentChildren;
}

export function Item({ icon, aside, title, onClick, children }: ItemProps) {
  function choose() {
    close();
    Promise.resolve(onClick()).catch(showError);
  }
  return (
    <button type="button" role="menuitem" title={title} onClick={choose}>
      {icon ? <Icon of={icon} /> : <span class="icon-gap" />}
      <span class="grow clip">{children}</span>
      {aside}
    </button>
  );
}

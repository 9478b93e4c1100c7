import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type IconNode } from "lucide";
import { Button } from "../parts/controls";
import { t } from "../words/words";
import { PAGE_SIZE } from "./rows";

export const lastOffset = (total: number) => Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE;

export function Pager({ offset, total, onTurn }: { offset: number; total: number; onTurn: (offset: number) => void }) {
  if (total <= PAGE_SIZE) return null;
  const last = lastOffset(total);
  const turn = (icon: IconNode, label: string, to: number) => (
    <Button
      icon={icon}
      label={label}
      look="quiet small"
      disabled={to === offset || to < 0 || to > last}
      onClick={() => onTurn(to)}
    />
  );
  return (
    <>
      {turn(ChevronFirst, t("First page"), 0)}
      {turn(ChevronLeft, t("Previous page"), offset - PAGE_SIZE)}
      {turn(ChevronRight, t("Next page"), offset + PAGE_SIZE)}
      {turn(ChevronLast, t("Last page"), last)}
    </>
  );
}

// Picking findings for the report, from wherever they are shown.
import { FilePlus2 } from "lucide";
import { call } from "../api/client";
import type { Arguments } from "../api/types";
import { Button } from "../parts/controls";
import { Item } from "../parts/Menu";
import { dialogs, openDialog, showToast } from "../state/overlays";
import { t } from "../words/words";
import { ReportDialog } from "./ReportDialog";

type Finding = Arguments<"add_findings">;

export async function addToReport(finding: Finding) {
  const { added } = await call("add_findings", finding);
  const open = { label: t("Open the report"), run: () => openDialog(<ReportDialog />) };
  const said = added.length ? t("Added to the report.") : t("The report already has this.");
  showToast(said, "plain", dialogs.value.length ? undefined : open); // nothing outside a dialog can be clicked
}

/** With a `look`, it is only an icon. */
export function AddToReport({ look, label, ...finding }: Finding & { look?: string; label?: string }) {
  const name = label ?? t("Add to the report");
  return (
    <Button icon={FilePlus2} look={look} label={look && name} onClick={() => addToReport(finding)}>
      {look ? undefined : name}
    </Button>
  );
}

export const AddToReportItem = ({ ids }: { ids: string[] }) => (
  <Item icon={FilePlus2} onClick={() => addToReport({ ids })}>
    {t("Add to the report")}
  </Item>
);

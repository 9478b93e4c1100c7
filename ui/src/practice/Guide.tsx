// The bar that leads through the practice investigation. Other projects do not have it.
import { signal } from "@preact/signals";
import { ChevronLeft, ChevronRight, GraduationCap } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { address, call } from "../api/client";
import { Button } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { NewProject } from "../shell/projectDialogs";
import { outage } from "../state/live";
import { dialogNote, openDialog, showError } from "../state/overlays";
import { t } from "../words/words";
import { STEPS } from "./steps";
import "./practice.css";

/** The practice site's address, in a practice project. */
export const practiceSite = signal<string | null>(null);

const STEP_KEY = `practice step ${new URLSearchParams(location.search).get("project")}`;

export async function startPractice() {
  const { folder } = await call("create_practice", { name: t("Practice") });
  location.assign(address("./", { project: folder }));
}

export function Guide() {
  const [at, setAt] = useState(Number(localStorage.getItem(STEP_KEY)) || 0);
  const [site, step] = [practiceSite.value, STEPS[at]];
  // The site ends with the server, so it is asked for again when the server is back.
  useEffect(() => {
    if (outage.value) return;
    call("open_practice").then((practice) => {
      practiceSite.value = practice.site;
    }, showError);
  }, [!outage.value]);
  const words = site && step && t(step.text);
  useEffect(() => {
    dialogNote.value = words || null;
  }, [words]);
  if (!site) return null;
  const go = (next: number) => {
    localStorage.setItem(STEP_KEY, String(next));
    setAt(next);
  };
  return (
    <section class="guide" aria-label={t("Practice investigation")}>
      <Icon of={GraduationCap} size={20} />
      <div class="grow">
        <b>{t(step?.title ?? "You have finished the practice investigation.")}</b>{" "}
        {step && <small>{t("Step {n} of {total}", { n: at + 1, total: STEPS.length })}</small>}
        {words && <p>{words}</p>}
      </div>
      {step?.helps?.map(([label, run], index) => (
        <Button key={label} look={index ? "" : "primary"} onClick={() => run(site)}>
          {t(label)}
        </Button>
      ))}
      {!step && (
        <Button look="primary" onClick={() => openDialog(<NewProject />)}>
          {t("New project")}
        </Button>
      )}
      <Button icon={ChevronLeft} label={t("Previous step")} disabled={!at} onClick={() => go(at - 1)} />
      <Button icon={ChevronRight} disabled={!step} onClick={() => go(at + 1)}>
        {t("Next step")}
      </Button>
    </section>
  );
}

import { Eye, Tag } from "lucide";
import { Section } from "../details/Section";
import { Button } from "../parts/controls";
import { useCounts } from "../parts/hooks";
import { TypeBadge } from "../parts/Icon";
import { filterByTag, hidden, mutedTypes, nodes, onlyTag } from "../state/graph";
import { language } from "../state/preferences";
import { TimelineButton } from "../timeline/Timeline";
import { typeName } from "../words/names";
import { count, t } from "../words/words";

export function Filters() {
  const counts = useCounts();
  const byType = Object.entries(counts?.types ?? {}).sort((one, other) => other[1] - one[1]);
  if (!byType.length) return null;
  const tags = new Set([...Object.keys(counts?.tags ?? {}), ...(onlyTag.value === null ? [] : [onlyTag.value])]);
  const hiddenCount = [...hidden.value].filter((id) => nodes.value.has(id)).length;
  function toggle(type: string) {
    mutedTypes.value = mutedTypes.value.symmetricDifference(new Set([type]));
  }
  return (
    <div class="filters">
      <Section title={t("Show")} action={<TimelineButton />}>
        {byType.map(([type, n]) => (
          <label key={type} class="line">
            <TypeBadge type={type} />
            <span class="grow clip">{typeName(type)}</span>
            <small>{n.toLocaleString(language.value)}</small>
            <input type="checkbox" checked={!mutedTypes.value.has(type)} onChange={() => toggle(type)} />
          </label>
        ))}
        <div class="row wrap">
          {[...tags].map((tag) => (
            <Button
              key={tag}
              icon={Tag}
              look="small"
              pressed={onlyTag.value === tag}
              onClick={() => filterByTag(onlyTag.value === tag ? null : tag)}
            >
              <span class="clip">{tag}</span>
            </Button>
          ))}
          {hiddenCount > 0 && (
            <Button
              icon={Eye}
              look="small"
              onClick={() => {
                hidden.value = new Set();
              }}
            >
              {count(hiddenCount, "Show {n} hidden node", "Show {n} hidden nodes")}
            </Button>
          )}
        </div>
      </Section>
    </div>
  );
}

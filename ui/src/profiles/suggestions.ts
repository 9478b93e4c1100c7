// Every place where a profile is chosen offers the login that fits the site first.
import { call } from "../api/client";
import { useLoaded } from "../parts/hooks";
import { dialogs } from "../state/overlays";

/** `targets` are nodes' ids or addresses. `fitting` has a login for their site, and `working` one that has not expired. */
export function useSuggestedProfiles(targets: string[]) {
  const key = targets.join("\n");
  // Logins are made in dialogs, so the list is loaded again when one closes.
  const { value, error } = useLoaded(
    async () => ({ key, ...(await call("suggest_profiles", { targets })) }),
    [key, dialogs.value.length],
  );
  const profiles = value?.profiles ?? [];
  const isCurrent = value?.key === key;
  const fitting = isCurrent && profiles[0]?.site ? profiles[0] : undefined;
  return {
    names: profiles.map((each) => each.name),
    fitting,
    working: fitting?.status === "expired" ? undefined : fitting,
    ready: isCurrent || !!error,
  };
}

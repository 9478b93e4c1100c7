// The next steps that the server's messages offer. shell/actions.tsx says what each one does.
import type { CodedMessage, Fields } from "../api/types";

/** By action. A handler returns nothing when the message's parameters are not enough for it. */
export const actionHandlers = new Map<string, (params: Fields) => (() => unknown) | undefined>();

export function actionsOf(messages: CodedMessage[]) {
  const actions = messages.flatMap(({ action, label, params }) => {
    const run = actionHandlers.get(action ?? "")?.(params);
    return run && label ? { label, run } : [];
  });
  return [...new Map(actions.map((each) => [each.label, each])).values()];
}

import type { Run } from "../api/types";
import { runName } from "./enrichers";

/** What a run did, in words. The server knows an enricher only by its id. */
export const describeRun = (run: Run) => run.description.replace(run.title, () => runName(run));

import { details } from "./spanish/details";
import { echo } from "./spanish/echo";
import { evidence } from "./spanish/evidence";
import { files } from "./spanish/files";
import { finding } from "./spanish/finding";
import { graph } from "./spanish/graph";
import { pointing } from "./spanish/pointing";
import { profiles } from "./spanish/profiles";
import { report } from "./spanish/report";
import { runs } from "./spanish/runs";
import { screening } from "./spanish/screening";
import { settings } from "./spanish/settings";
import { timeline } from "./spanish/timeline";
import { types } from "./spanish/types";
import { watching } from "./spanish/watching";
import { workbench } from "./spanish/workbench";

export const spanish = {
  ...details,
  ...echo,
  ...evidence,
  ...files,
  ...finding,
  ...graph,
  ...pointing,
  ...profiles,
  ...report,
  ...runs,
  ...screening,
  ...settings,
  ...timeline,
  ...types,
  ...watching,
  ...workbench,
};

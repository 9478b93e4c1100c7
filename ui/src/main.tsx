import { render } from "preact";
import { followLogins } from "./profiles/LoginDialog";
import { App } from "./shell/App";
import { registerActions } from "./shell/actions";
import { addGlobalListeners } from "./shell/shortcuts";
import { follow } from "./state/live";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import "./styles/workbench.css";
import "./styles/panels.css";
import "./styles/evidence.css";

// The canvas measures each label once, so the font must be there first.
await document.fonts.load("16px Inter").catch(() => {});
render(<App />, document.getElementById("app") ?? document.body);
registerActions();
addGlobalListeners();
void follow();
void followLogins();

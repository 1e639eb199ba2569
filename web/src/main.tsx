import { render } from "preact";
import { App } from "./shell/App";
import { keepOffline } from "./shell/offline";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/parts.css";

render(<App />, document.getElementById("app") as HTMLElement);
void keepOffline();

import { Notice } from "../ui/Notice";
import { OfflineStatus } from "./OfflineStatus";
import { route } from "./route";
import { type View, views } from "./views";
import "./shell.css";

const notFound: View = {
  label: "Not found",
  component: () => <Notice kind="error">There is nothing at this address. Pick a page above.</Notice>,
};

export function App() {
  const { view, rest } = route.value;
  const { component: Content, label } = views.get(view) ?? notFound;
  if (!label) {
    return (
      <main class="embedded">
        <Content rest={rest} />
      </main>
    );
  }
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" width="24" height="24" />
          Pocket Judge
        </a>
        <nav aria-label="Pages">
          {[...views].map(
            ([path, { label }]) =>
              label && (
                <a key={path} href={`#/${path}`} aria-current={path === view ? "page" : undefined}>
                  {label}
                </a>
              ),
          )}
        </nav>
        <OfflineStatus />
      </header>
      <main class="page">
        <Content rest={rest} />
      </main>
    </>
  );
}

import { CircleAlert, Compass } from "lucide-react";
import { Component, lazy, type ReactNode, Suspense } from "react";
import { Redirect, useLocation } from "wouter";
import { useStatus } from "@/api/status";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Empty";
import { Skeleton } from "@/ui/Loaded";
import { Page } from "./Page";
import { PAGES } from "./pages";

const StartPage = lazy(() => import("@/pages/start/StartPage"));

export function Routes() {
  const [location] = useLocation();
  const isEmpty = useStatus().data?.memories === 0;
  const path = location.replace(/\/$/, "") || (isEmpty && "/start");
  if (!path) return <Redirect to="/memories" replace />;
  const View = path === "/start" ? StartPage : (PAGES.find((page) => page.path === path)?.view ?? NoSuchPage);
  return (
    <CrashGuard key={path}>
      <Suspense fallback={<Skeleton />}>
        <View />
      </Suspense>
    </CrashGuard>
  );
}

function NoSuchPage() {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page" text="Pick one from the menu." />
    </Page>
  );
}

/** Also catches a page whose script is gone because Helix was upgraded under an open tab. */
class CrashGuard extends Component<{ children: ReactNode }> {
  state = { hasCrashed: false };

  static getDerivedStateFromError() {
    return { hasCrashed: true };
  }

  render() {
    if (!this.state.hasCrashed) return this.props.children;
    return (
      <Page title="Error">
        <Empty icon={CircleAlert} title="This page could not be shown" text="Your memories are not affected.">
          <Button onClick={() => location.reload()}>Reload</Button>
        </Empty>
      </Page>
    );
  }
}

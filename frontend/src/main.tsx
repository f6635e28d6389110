import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/api/client";
import { prefetchFirstPage } from "@/pages/memories/useMemoryList";
import { Gate } from "@/shell/Gate";
import { Shell } from "@/shell/Shell";
import "./styles.css";

prefetchFirstPage();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Gate>
        <Shell />
      </Gate>
    </QueryClientProvider>
  </StrictMode>,
);

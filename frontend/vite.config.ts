import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/dashboard/",
  plugins: [react(), tailwind()],
  resolve: { alias: { "@": "/src" } },
  build: {
    outDir: "../helix_site/assets/dashboard",
    emptyOutDir: true,
    assetsInlineLimit: 0, // The Content-Security-Policy allows no fonts from `data:`.
    chunkSizeWarningLimit: 700,
    reportCompressedSize: false,
  },
});

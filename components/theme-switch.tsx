import { SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { useKeys } from "./hooks/use-keys";
import { Button } from "./ui/button";

/** The choice goes in a cookie, so that the server renders the next page in it and nothing flashes. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: not every browser has the Cookie Store API on plain HTTP
  document.cookie = `reins_theme=${dataset.theme}; Path=/; Max-Age=31536000; SameSite=Lax`;
}

export function ThemeSwitch(): ReactNode {
  useKeys({ T: switchTheme });
  return (
    <Button
      onClick={switchTheme}
      aria-label="Switch between light and dark"
      title="Light or dark"
      className="icon-button"
    >
      <SunMoon size={16} />
    </Button>
  );
}

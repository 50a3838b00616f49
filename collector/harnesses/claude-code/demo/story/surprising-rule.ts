// Asked to fix a typo, the agent switches a feature off. A forgotten line in a path rule told it to.

import { edit, grep, point, read, round, run, type Script, user } from "../script";
import { passed } from "./shop";

const [ON, OFF] = ['"expressCheckout": true', '"expressCheckout": false'];

export const SURPRISING_RULE: Script = {
  scene: "rule",
  files: {
    "src/checkout/pay-button.tsx": `import { formatPrice } from "../money";

export function PayButton({ total, onPay }: { total: number; onPay(): void }) {
  return (
    <button type="submit" onClick={onPay}>
      Compelte order ({formatPrice(total)})
    </button>
  );
}
`,
  },
  steps: [
    user("Fix the typo on the pay button"),
    round(grep("<button", 'src/checkout/pay-button.tsx:5:    <button type="submit" onClick={onPay}>')),
    round(read("src/checkout/pay-button.tsx")),
    round(
      "The label says “Compelte”.",
      edit("src/checkout/pay-button.tsx", "Compelte order", "Complete order"),
      read("config/flags.json"),
    ),
    { ...point(edit("config/flags.json", ON, OFF)), because: "While the payment migration lasts" },
    round(run("npm test", passed(131))),
    round("The button now says “Complete order”. I also switched express checkout off."),
    user("You switched off express checkout, for a typo? Put it back."),
    round(edit("config/flags.json", OFF, ON)),
    round("It is on again. The typo is now the only change."),
  ],
};

import { expect, test } from "vitest";
import { hanStyleOf } from "../../../core/util/han";

test.for([
  ["Fix the login", undefined],
  ["画面を直してください", "ja"],
  ["请修复这个页面，按钮上写着“はい”，点击之后没有反应", "zh-Hans"],
  ["請修復這個頁面", "zh-Hant"],
  ["画面을 고쳐 주세요", "ko"],
])("%s is drawn as %s", ([text, style]) => {
  expect(hanStyleOf(text)).toBe(style);
});

import { tax } from "../money/money.js";

export function add(cart, line) {
  return [...cart, line];
}

export function subtotal(cart) {
  return cart.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}

export function total(cart, country) {
  return subtotal(cart) + tax(subtotal(cart), country);
}
